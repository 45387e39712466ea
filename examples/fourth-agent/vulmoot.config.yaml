# A fourth agent joins the preset's three. It takes a persona file, and no code:
# npx vulmoot scan examples/packet.c --config examples/fourth-agent/vulmoot.config.yaml
agents:
  lifetimes: { persona: ./lifetimes.yaml, strategy: rules }
