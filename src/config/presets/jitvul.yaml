# JitVul's agent, which is MAVUL's analyst alone. The two presets open with the same requests.
protocol: mavul
agents:
  analyst: { tools: true, context: false }
