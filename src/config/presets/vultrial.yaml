# VulTrial: a researcher and the author argue before a moderator, then a review board rules.
protocol: vultrial
agents:
  researcher: {}
  author: {}
  moderator: {}
  board: {}
context: false
vultrial: { maxRounds: 3 }
