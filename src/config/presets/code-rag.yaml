# Vul-RAG's baseline Code RAG (section 5.1): the basic question, with the pair whose code is nearest.
agents:
  reviewer: { persona: code-rag, strategy: code-pairs, top: 1 }
context: false
debate: { maxRounds: 0, report: false }
