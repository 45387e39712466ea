# yaml-language-server: $schema=./vulmoot.schema.json
#
# vulmoot finds this file from this folder and, in a git repository, from those below it. Found that way, it may use
# only local services and files under this folder. To let it call a remote service or read a key, or to scan with it
# as another user or in another clone, name it: vulmoot scan --config vulmoot.config.yaml FILE
preset: default

# "default" serves every agent that names no model. Until you name one, a small model in this process speaks, and no
# scan passes.
models:
  # default: { provider: embedded }                # accepts that small model's weak verdicts
  # default: { provider: ollama, name: "phi4:14b", contextTokens: 16384 }
  # default: { provider: openai, name: gpt-4o }    # reads OPENAI_API_KEY
  # big:
  #   provider: openai-compatible
  #   baseUrl: http://127.0.0.1:8000/v1
  #   name: my-model
  #   apiKeyEnv: MY_KEY
  #   price: { input: 1, output: 4 }               # US dollars for a million tokens
# Merged over the preset's agents. A new name adds one, and null removes one. Paths are relative to this file.
agents:
  deductive: { persona: ./personas/deductive.yaml, strategy: rules }
  inductive: { persona: ./personas/inductive.yaml, strategy: pairs }
  abductive: { persona: ./personas/abductive.yaml } # add "model: big" to give it another model

debate:
  maxRounds: 2 # after the opening opinions; 0 is a vote
  onDeadlock: benign # or majority, vulnerable
  anonymous: false # true hides who said what, and shuffles the peers

# Add your own files to either list: [cert, ./our-rules.yaml]
knowledge:
  rules: [cert]
  pairs: [starter]

retrieval:
  mode: lexical # or dense, hybrid, which need an embedding model
# embeddings: { provider: embedded }
