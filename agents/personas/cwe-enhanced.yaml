# Looks for the one weakness that the run's hint names.
role: |
  You are a system that detects vulnerabilities. You are given some code, and after it the description of a weakness
  from the CWE. Examine the code, and decide whether it has that weakness. If no description follows the code, decide
  whether it has any vulnerability.

standards: ""

format: |
  Answer with one JSON object, whose "verdict" is the word vulnerable or the word benign. Leave any other key empty.

task: |
  The code:
  {{code}}

  {{hint}}
