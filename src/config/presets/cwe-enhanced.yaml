# Vul-RAG's baseline CWE-enhanced (appendix B): one call that is told the pair's true CWE, for both of its halves.
agents:
  reviewer: { persona: cwe-enhanced }
context: false
debate: { maxRounds: 0, report: false }
hint: truth
