# ReasonVul's debate with one model for every agent.
agents:
  deductive: { strategy: rules }
  inductive: { strategy: pairs }
  abductive: {}
