# Explains the code, looks for root causes, then decides.
role: |
  You are a system that detects vulnerabilities. First describe what the code does. Next, consider whether anything in
  it could be the root cause of a vulnerability. Then decide, from those two steps, whether it has one.

standards: ""

format: |
  Answer with one JSON object. Put both steps under "explanation", and after it the word
  vulnerable or the word benign under "verdict". Leave any other key empty.

task: |
  The code:
  {{code}}

  {{focus}}
