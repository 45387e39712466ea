# Vul-RAG's baseline CoT-1 (appendix B): one call that explains the code, then decides.
agents:
  reviewer: { persona: cot-1 }
context: false
debate: { maxRounds: 0, report: false }
