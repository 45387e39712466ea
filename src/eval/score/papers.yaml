# Figures as the papers print them, in percent. None was measured by this project.
# An experiment's rows stand beside a run of its dataset whose preset they list.
# A row has `figures`, with `models` for each role if they are known, or figures `byModel` where one served all roles.
# An experiment with a `judge` reports figures after that model's rulings.

- source: ReasonVul, table 2
  dataset: primevul
  pairs: 435
  columns: &reasonvul-columns [pairAccuracy, accuracy, precision, recall, f1, fpr]
  rows:
    - &reasonvul
      method: ReasonVul
      presets: [reasonvul, default]
      figures: [40.00, 69.77, 66.48, 79.77, 72.52, 40.23]
      models: { deductive: Phi-4, inductive: Llama 4, abductive: DeepSeek-V3-0324 }
      embedder: jina-embeddings-v3
      knowledge: the SEI CERT C rules and 6,956 ReposVul pairs, less their overlap with the benchmark
      settings:
        debate.maxRounds: 2
        debate.onDeadlock: benign
        debate.anonymous: false
        retrieval.mode: dense
        agents.deductive.strategy: rules
        agents.deductive.top: 5
        agents.inductive.strategy: whole-pairs
        agents.inductive.top: 1
        agents.abductive.strategy: none
    - { method: Vul-RAG, presets: [vul-rag, vul-rag-released], figures: [10.57, 51.95, 52.00, 51.03, 51.51, 47.13] }
    - { method: GPTLens, presets: [gptlens], figures: [13.56, 51.73, 51.20, 78.16, 61.87, 74.71] }
    - { method: VulTrial, presets: [vultrial], figures: [22.07, 55.17, 54.95, 57.47, 56.18, 47.13] }

- source: ReasonVul, table 4
  dataset: jitvul
  pairs: 879
  columns: *reasonvul-columns
  rows:
    - { <<: *reasonvul, figures: [28.67, 63.54, 61.85, 70.65, 65.96, 43.57] }
    - { method: Vul-RAG, presets: [vul-rag, vul-rag-released], figures: [12.97, 54.32, 53.51, 65.87, 59.05, 57.22] }
    - { method: GPTLens, presets: [gptlens], figures: [10.69, 52.90, 51.68, 89.42, 65.50, 82.13] }
    - { method: VulTrial, presets: [vultrial], figures: [20.93, 56.83, 56.93, 56.09, 56.50, 42.43] }

- source: Vul-RAG, tables 1, 2 and 4
  dataset: pairvul
  pairs: 586
  columns: [pairAccuracy, balancedRecall, balancedPrecision]
  rows:
    - method: Basic
      presets: [basic]
      byModel:
        GPT-4o: [8, 50, 49]
        Claude 3.5 Sonnet: [6, 50, 50]
        Qwen2.5-Coder-32B: [7, 52, 52]
        DeepSeek-R1: [14, 51, 52]
    - method: CoT-1
      presets: [cot-1]
      byModel:
        GPT-4o: [20, 52, 52]
        Claude 3.5 Sonnet: [13, 51, 51]
        Qwen2.5-Coder-32B: [9, 50, 50]
        DeepSeek-R1: [17, 53, 53]
    - method: CoT-2
      presets: [cot-2]
      byModel:
        GPT-4o: [18, 50, 50]
        Claude 3.5 Sonnet: [12, 51, 51]
        Qwen2.5-Coder-32B: [17, 52, 52]
        DeepSeek-R1: [15, 53, 54]
    - method: CWE-enhanced
      presets: [cwe-enhanced]
      byModel:
        GPT-4o: [13, 51, 51]
        Claude 3.5 Sonnet: [12, 53, 53]
        Qwen2.5-Coder-32B: [5, 51, 51]
        DeepSeek-R1: [18, 55, 55]
    - method: Code RAG
      presets: [code-rag]
      knowledge: that of PairVul's 2,317 training pairs
      byModel:
        GPT-4o: [5, 51, 54]
        Claude 3.5 Sonnet: [11, 52, 53]
        Qwen2.5-Coder-32B: [9, 54, 59]
        DeepSeek-R1: [5, 52, 60]
    - method: Vul-RAG
      presets: [vul-rag, vul-rag-released]
      knowledge: that of PairVul's 2,317 training pairs
      byModel:
        GPT-4o: [32, 58, 63]
        Claude 3.5 Sonnet: [27, 61, 62]
        Qwen2.5-Coder-32B: [26, 59, 61]
        DeepSeek-R1: [30, 61, 62]

- source: MAVUL, table II
  dataset: jitvul
  pairs: 200
  drawnFrom: 879
  judge: GPT-4o
  columns: [pairAccuracy, bothVulnerable, bothBenign, reversed]
  rows:
    - method: MAVUL
      presets: [mavul]
      agents: [analyst, architect]
      byModel: { GPT-4o: [17.5, 5.5, 43.5, 33.5] }
      settings: { mavul.maxRounds: 3, agents.analyst.tools: true }
    - method: JitVul
      presets: [jitvul]
      byModel: { GPT-4o: [3.5, 0.0, 81.0, 15.5] }
      settings: { agents.analyst.tools: true }
    - { method: GPTLens, presets: [gptlens], byModel: { GPT-4o: [13.5, 22.0, 43.0, 21.5] } }
    - method: VulTrial
      presets: [vultrial]
      byModel: { GPT-4o: [8.0, 9.0, 65.5, 17.5] }
      settings: { vultrial.maxRounds: 3 }
