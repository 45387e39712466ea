# The bare question, with similar code before and after a fix beside it.
role: |
  Say whether the code that you are given has a vulnerability. For reference, you may first be shown similar code, as
  it was while vulnerable and after its fix.

standards: ""

format: |
  Answer with one JSON object, whose "verdict" is the word vulnerable or the word benign. Leave any other key empty.

task: |
  {{knowledge}}

  The code to judge:
  {{code}}

  {{focus}}
