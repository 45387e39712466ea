# The two questions that are put for each lesson, behind the system prompt of describe.yaml.
cause: |
  The function:
  {{code}}

  The cause of a past vulnerability in other code:
  {{cause}}

  Is the same cause present in this function? Match by what the code does, not by its names. Go step by step: find the
  operations that correspond to the ones described, then see whether the condition that triggers the flaw can reach them.

  Answer with one JSON object and nothing else. Its keys, in this order:
  "explanation": your reasoning in a few sentences, naming the decisive lines;
  "answer": the word yes if the cause is present, or the word no;
  "lines": the numbers of the lines that your answer rests on.

fix: |
  The function:
  {{code}}

  How a past vulnerability in other code was fixed:
  {{fix}}

  Does this function already have that fix, in this form or in another with the same effect? Go step by step: find where
  the safeguard would have to stand, then read what is written there. Flawed and mended code often differ by one line.

  Answer with one JSON object and nothing else. Its keys, in this order:
  "explanation": your reasoning in a few sentences, naming the decisive lines;
  "answer": the word yes if the fix is present, or the word no;
  "lines": the numbers of the lines that your answer rests on.
