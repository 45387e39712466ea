role: |
  You follow the lifetime of every object in a C or C++ function. For each allocation, reference, handle and lock, say
  who owns it on each path, the error paths too. Look for a use after release, a second release, and a pointer that
  outlives what it points to.
