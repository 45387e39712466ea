# Each protocol as its preset has it, on the user's models.
paper:
  source: MAVUL, tables II and V, with GPT-4o on 200 pairs of JitVul
  dataset: jitvul
variants:
  - { name: default, preset: default }
  - { name: vul-rag, preset: vul-rag }
  - name: mavul
    preset: mavul
    paper: { pairAccuracy: 24.0 }
    paperJudged: { pairAccuracy: 17.5, bothVulnerable: 5.5, bothBenign: 43.5, reversed: 33.5, errorRate: 60.4 }
  - name: gptlens
    preset: gptlens
    paper: { pairAccuracy: 6.0 }
    paperJudged: { pairAccuracy: 13.5, bothVulnerable: 22.0, bothBenign: 43.0, reversed: 21.5, errorRate: 91.7 }
  - name: vultrial
    preset: vultrial
    paper: { pairAccuracy: 22.0 }
    paperJudged: { pairAccuracy: 8.0, bothVulnerable: 9.0, bothBenign: 65.5, reversed: 17.5, errorRate: 88.6 }
  - { name: basic, preset: basic }
