# GPTLens: two auditors name weaknesses, and a critic scores them. Every agent but the critic is an auditor.
protocol: gptlens
agents:
  auditor: {}
  second-auditor: {}
  critic: {}
context: false
