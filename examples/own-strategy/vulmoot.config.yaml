# The deductive agent prepares by a strategy of its own, and the inductive one by Vul-RAG.
agents:
  deductive:
    strategy: ./suspect-first.mjs
    persona:
      role: You audit C code against the coding rules that you are given, one rule at a time.
      prompts:
        suspect: |
          In one sentence, name the riskiest operation in this function and what could go wrong there.

          {{code}}
  inductive: { strategy: vul-rag }
