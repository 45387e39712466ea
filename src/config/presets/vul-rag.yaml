# Vul-RAG as its paper describes it: one agent, which tries the lessons of past fixes on the function.
agents:
  vul-rag: { strategy: vul-rag, persona: inductive }
