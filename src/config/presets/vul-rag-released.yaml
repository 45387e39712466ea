# Vul-RAG as its authors ran it for their published results. In a benchmark it is told each pair's CWE.
hint: truth
agents:
  vul-rag: { strategy: vul-rag-released, persona: inductive }
