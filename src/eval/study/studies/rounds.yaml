# ReasonVul's figure 4, and its other deadlock rule. The paper prints no figures beyond 2 rounds.
paper:
  source: ReasonVul, figure 4, on PrimeVul's validation set
  dataset: primevul
  presets: [reasonvul, default]
variants:
  - name: 0 rounds (vote)
    debate: { maxRounds: 0, onDeadlock: majority }
    paper: { pairAccuracy: 21.67, accuracy: 54.69, f1: 57.23 }
  - name: 1 round
    debate: { maxRounds: 1, onDeadlock: benign }
    paper: { pairAccuracy: 26.46, accuracy: 59.38, f1: 61.54 }
  - name: 2 rounds
    debate: { maxRounds: 2, onDeadlock: benign }
    paper: { pairAccuracy: 30.42, accuracy: 62.5, f1: 63.41 }
  - name: 3 rounds
    debate: { maxRounds: 3, onDeadlock: benign }
  - name: 4 rounds
    debate: { maxRounds: 4, onDeadlock: benign }
  - name: 5 rounds
    debate: { maxRounds: 5, onDeadlock: benign }
  - name: 2 rounds, then majority
    debate: { maxRounds: 2, onDeadlock: majority }
