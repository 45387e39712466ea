# The default debate behind a screen: code that the abductive agent finds plainly benign takes one call.
agents:
  deductive: { strategy: rules }
  inductive: { strategy: pairs }
  abductive: {}
debate:
  screen: { agent: abductive, below: 25 }
