# ReasonVul with the paper's settings. It needs OPENROUTER_API_KEY and JINA_API_KEY.
# The paper's precedents are 6,956 ReposVul pairs: name your copy under knowledge.pairs.
models:
  default: { provider: openrouter, name: deepseek/deepseek-chat-v3-0324, contextTokens: 163840 }
  phi: { provider: openrouter, name: microsoft/phi-4, contextTokens: 16384 }
  llama: { provider: openrouter, name: meta-llama/llama-4-scout, contextTokens: 327680 }
agents:
  deductive: { strategy: rules, top: 5, model: phi }
  inductive: { strategy: whole-pairs, top: 1, model: llama }
  abductive: {}
debate: { maxRounds: 2, onDeadlock: benign }
retrieval: { mode: dense }
embeddings: { provider: jina, name: jina-embeddings-v3 }
