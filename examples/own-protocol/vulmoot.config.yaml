# npx vulmoot scan examples/packet.c --config examples/own-protocol/vulmoot.config.yaml
protocol: ./appeal.mjs
agents:
  deductive: null
  inductive: null
  abductive: null
  screener: { persona: abductive }
  sceptic: { persona: ./sceptic.yaml }
