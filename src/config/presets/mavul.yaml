# MAVUL: an analyst that fetches callers and callees for itself, and an architect that reviews its work.
protocol: mavul
agents:
  analyst: { tools: true, context: false }
  architect: { context: false }
mavul: { maxRounds: 3 }
