# Vul-RAG's baseline CoT-2 (appendix B): one call that explains the code, looks for root causes, then decides.
agents:
  reviewer: { persona: cot-2 }
context: false
debate: { maxRounds: 0, report: false }
