# Vul-RAG's baseline Basic (appendix B): one call that asks for a verdict alone.
agents:
  reviewer: { persona: basic }
context: false
debate: { maxRounds: 0, report: false }
