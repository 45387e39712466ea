# MAVUL's rounds and ablations. Its figures are all judged, but for the whole system's in table V.
paper:
  source: MAVUL, tables III to V, with GPT-4o on 200 pairs of JitVul
  dataset: jitvul
variants:
  - name: 1 round
    preset: mavul
    mavul: { maxRounds: 1 }
    paperJudged: { pairAccuracy: 3.5, bothVulnerable: 0.0, bothBenign: 81.0, reversed: 15.5 }
  - name: 2 rounds
    preset: mavul
    mavul: { maxRounds: 2 }
    paperJudged: { pairAccuracy: 10.0, bothVulnerable: 4.0, bothBenign: 44.0, reversed: 42.0 }
  - name: 3 rounds
    preset: mavul
    mavul: { maxRounds: 3 }
    paper: { pairAccuracy: 24.0 }
    paperJudged: { pairAccuracy: 17.5, bothVulnerable: 5.5, bothBenign: 43.5, reversed: 33.5, errorRate: 60.4 }
  - name: without tools
    preset: mavul
    mavul: { maxRounds: 3 }
    agents: { analyst: { tools: false } }
    paperJudged: { pairAccuracy: 9.0, bothVulnerable: 13.5, bothBenign: 65.5, reversed: 12.0 }
  - name: without the architect
    preset: mavul
    agents: { architect: null }
    paperJudged: { pairAccuracy: 3.5, bothVulnerable: 0.0, bothBenign: 81.0, reversed: 15.5 }
  - name: neither
    preset: mavul
    agents: { analyst: { tools: false }, architect: null }
    paperJudged: { pairAccuracy: 1.5, bothVulnerable: 7.5, bothBenign: 24.0, reversed: 67.0 }
