# The bare question: no expertise, no method and no reasoning are asked for.
role: |
  Say whether the code that you are given has a vulnerability.

standards: ""

format: |
  Answer with one JSON object, whose "verdict" is the word vulnerable or the word benign. Leave any other key empty.

task: |
  The code:
  {{code}}

  {{focus}}
