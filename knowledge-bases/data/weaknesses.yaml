# Weaknesses that are common in C and C++. Ids, names and parents (ChildOf in view 1000) are those of MITRE's CWE 4.19.1.
# The summaries are model-written. So are a category's members: the weaknesses that its id usually stands for in
# datasets, which the catalogue's own lists leave out.
#
# Copyright © 2006-2026, The MITRE Corporation. CWE is a trademark of The MITRE Corporation, which licenses it,
# non-exclusively and royalty-free, for research, development and commercial purposes, on condition that copies carry
# its copyright designation and that licence: https://cwe.mitre.org/about/termsofuse.html

- id: CWE-20
  name: Improper Input Validation
  summary: Input is used although nothing, or the wrong thing, was checked about its size, range, form or consistency.
  parents: [CWE-707]

- id: CWE-22
  name: Improper Limitation of a Pathname to a Restricted Directory ('Path Traversal')
  summary: A path built from outside input can name a file beyond the directory that it was meant to stay in.
  parents: [CWE-706]

- id: CWE-59
  name: Improper Link Resolution Before File Access ('Link Following')
  summary: A file is opened by a name that may be a link, so the operation lands on a different file.
  parents: [CWE-706]

- id: CWE-74
  name: Improper Neutralization of Special Elements in Output Used by a Downstream Component ('Injection')
  summary: Outside text reaches an interpreter, which takes part of it for syntax instead of data.
  parents: [CWE-707]

- id: CWE-77
  name: Improper Neutralization of Special Elements used in a Command ('Command Injection')
  summary: Outside text is put into a command with its separators intact, and can change what is run.
  parents: [CWE-74]

- id: CWE-78
  name: Improper Neutralization of Special Elements used in an OS Command ('OS Command Injection')
  summary: Outside text reaches a shell or another program's command line, and can add commands or arguments.
  parents: [CWE-77]

- id: CWE-79
  name: Improper Neutralization of Input During Web Page Generation ('Cross-site Scripting')
  summary: Outside text is written into a web page unescaped, and a browser runs it as script.
  parents: [CWE-74]

- id: CWE-89
  name: Improper Neutralization of Special Elements used in an SQL Command ('SQL Injection')
  summary: Outside text is pasted into an SQL statement, and can change what the statement means.
  parents: [CWE-943]

- id: CWE-94
  name: Improper Control of Generation of Code ('Code Injection')
  summary: Outside text becomes part of code that the program generates and then runs.
  parents: [CWE-74, CWE-913]

- id: CWE-118
  name: Incorrect Access of Indexable Resource ('Range Error')
  summary: An access by index or pointer can fall beyond the range that belongs to a resource.
  parents: [CWE-664]

- id: CWE-119
  name: Improper Restriction of Operations within the Bounds of a Memory Buffer
  summary: A read or a write can reach memory before the start or past the end of its buffer.
  parents: [CWE-118]

- id: CWE-120
  name: Buffer Copy without Checking Size of Input ('Classic Buffer Overflow')
  summary: Data is copied with no test that the destination is large enough to hold it.
  parents: [CWE-787]

- id: CWE-121
  name: Stack-based Buffer Overflow
  summary: A write runs past the end of a buffer that lies on the stack.
  parents: [CWE-788, CWE-787]

- id: CWE-122
  name: Heap-based Buffer Overflow
  summary: A write runs past the end of a dynamically allocated block.
  parents: [CWE-788, CWE-787]

- id: CWE-124
  name: Buffer Underwrite ('Buffer Underflow')
  summary: A write lands before the first byte of its buffer.
  parents: [CWE-786, CWE-787]

- id: CWE-125
  name: Out-of-bounds Read
  summary: Memory is read from before the start or past the end of the buffer that was meant.
  parents: [CWE-119]

- id: CWE-126
  name: Buffer Over-read
  summary: A read goes on beyond the last byte of its buffer.
  parents: [CWE-125, CWE-788]

- id: CWE-129
  name: Improper Validation of Array Index
  summary: An index that comes from outside is used without a sound test of both its bounds.
  parents: [CWE-1285]

- id: CWE-130
  name: Improper Handling of Length Parameter Inconsistency
  summary: A message's length field is believed although it disagrees with the data that is really there.
  parents: [CWE-240]

- id: CWE-131
  name: Incorrect Calculation of Buffer Size
  summary: The size worked out for a buffer is too small for what is then put in it.
  parents: [CWE-682]

- id: CWE-134
  name: Use of Externally-Controlled Format String
  summary: Outside text serves as the format of a printf-like call, and its directives read or write memory.
  parents: [CWE-668]

- id: CWE-170
  name: Improper Null Termination
  summary: A string can end up without its terminator, so later code runs past its end.
  parents: [CWE-707]

- id: CWE-189
  name: Numeric Errors
  summary: A category for mistakes in calculating with numbers or converting them.
  parents: []
  members: [CWE-190, CWE-191, CWE-193, CWE-369, CWE-681, CWE-682, CWE-1335]

- id: CWE-190
  name: Integer Overflow or Wraparound
  summary: Arithmetic gives a result too large for its type, and the wrapped value is trusted.
  parents: [CWE-682]

- id: CWE-191
  name: Integer Underflow (Wrap or Wraparound)
  summary: A subtraction goes below the smallest value of its type, and the wrapped value is trusted.
  parents: [CWE-682]

- id: CWE-193
  name: Off-by-one Error
  summary: A bound or a count is one more or one less than it should be.
  parents: [CWE-682]

- id: CWE-200
  name: Exposure of Sensitive Information to an Unauthorized Actor
  summary: Data that should stay private reaches someone who has no right to see it.
  parents: [CWE-668]

- id: CWE-203
  name: Observable Discrepancy
  summary: Timing or differing responses let an observer work out a secret.
  parents: [CWE-200]

- id: CWE-212
  name: Improper Removal of Sensitive Information Before Storage or Transfer
  summary: Data is stored or passed on while it still holds private parts that should have been stripped.
  parents: [CWE-669]

- id: CWE-252
  name: Unchecked Return Value
  summary: A call's result is ignored, so the code carries on after a failure.
  parents: [CWE-754]

- id: CWE-253
  name: Incorrect Check of Function Return Value
  summary: A call's result is tested in a way that mistakes some failures for success, or the reverse.
  parents: [CWE-573, CWE-754]

- id: CWE-264
  name: Permissions, Privileges, and Access Controls
  summary: A category for mistakes in granting, checking or dropping rights.
  parents: []
  members: [CWE-269, CWE-271, CWE-276, CWE-284, CWE-285, CWE-732, CWE-862, CWE-863]

- id: CWE-269
  name: Improper Privilege Management
  summary: An actor gets or keeps more privilege than was intended.
  parents: [CWE-284]

- id: CWE-271
  name: Privilege Dropping / Lowering Errors
  summary: Privileges are not fully given up before less trusted work begins.
  parents: [CWE-269]

- id: CWE-276
  name: Incorrect Default Permissions
  summary: Files are installed with permissions that let too many users change or read them.
  parents: [CWE-732]

- id: CWE-284
  name: Improper Access Control
  summary: A resource can be reached by an actor who should have been kept from it.
  parents: []

- id: CWE-285
  name: Improper Authorization
  summary: The test of whether an actor may do something is absent or wrong.
  parents: [CWE-284]

- id: CWE-287
  name: Improper Authentication
  summary: A claimed identity is accepted on too little proof.
  parents: [CWE-284]

- id: CWE-295
  name: Improper Certificate Validation
  summary: A certificate is accepted without being checked in full.
  parents: [CWE-287]

- id: CWE-310
  name: Cryptographic Issues
  summary: A category for mistakes in choosing or using cryptography.
  parents: []
  members: [CWE-326, CWE-327, CWE-330, CWE-347]

- id: CWE-326
  name: Inadequate Encryption Strength
  summary: Encryption is sound in kind but too weak for what it protects.
  parents: [CWE-693]

- id: CWE-327
  name: Use of a Broken or Risky Cryptographic Algorithm
  summary: The program relies on a cipher, hash or protocol that is known to be unsafe.
  parents: [CWE-693]

- id: CWE-330
  name: Use of Insufficiently Random Values
  summary: Values that must be unguessable can be predicted.
  parents: [CWE-693]

- id: CWE-345
  name: Insufficient Verification of Data Authenticity
  summary: Data is accepted without enough proof of where it came from.
  parents: [CWE-693]

- id: CWE-347
  name: Improper Verification of Cryptographic Signature
  summary: A signature on data is not verified, or is verified wrongly.
  parents: [CWE-345]

- id: CWE-354
  name: Improper Validation of Integrity Check Value
  summary: A message's checksum is not verified, or is verified wrongly.
  parents: [CWE-345, CWE-754]

- id: CWE-362
  name: Concurrent Execution using Shared Resource with Improper Synchronization ('Race Condition')
  summary: Concurrent code can change shared state in the middle of a sequence that assumes it has that state to itself.
  parents: [CWE-662]

- id: CWE-367
  name: Time-of-check Time-of-use (TOCTOU) Race Condition
  summary: Something is checked and later used, and can be changed between the two.
  parents: [CWE-362]

- id: CWE-369
  name: Divide By Zero
  summary: A divisor or modulus can be zero.
  parents: [CWE-682]

- id: CWE-399
  name: Resource Management Errors
  summary: A category for mistakes in acquiring, limiting or releasing memory and other resources.
  parents: []
  members: [CWE-400, CWE-401, CWE-404, CWE-415, CWE-416, CWE-770, CWE-772]

- id: CWE-400
  name: Uncontrolled Resource Consumption
  summary: An outsider can make the program use up memory, time or another finite resource.
  parents: [CWE-664]

- id: CWE-401
  name: Missing Release of Memory after Effective Lifetime
  summary: Allocated memory is not freed on some path, so repeating that path uses ever more.
  parents: [CWE-772]

- id: CWE-404
  name: Improper Resource Shutdown or Release
  summary: A resource is not given back, or is given back in the wrong way.
  parents: [CWE-664]

- id: CWE-415
  name: Double Free
  summary: The same allocation can be freed twice.
  parents: [CWE-825, CWE-1341, CWE-666]

- id: CWE-416
  name: Use After Free
  summary: Memory is read, written or called through after it has been freed.
  parents: [CWE-825]

- id: CWE-444
  name: Inconsistent Interpretation of HTTP Requests ('HTTP Request/Response Smuggling')
  summary: An intermediary splits HTTP traffic into messages differently from the endpoint, so one message can hide in another.
  parents: [CWE-436]

- id: CWE-457
  name: Use of Uninitialized Variable
  summary: A variable is read on a path that never gave it a value.
  parents: [CWE-908]

- id: CWE-476
  name: NULL Pointer Dereference
  summary: A pointer that can be null is dereferenced.
  parents: [CWE-710, CWE-754]

- id: CWE-522
  name: Insufficiently Protected Credentials
  summary: Passwords or keys are kept or sent in a way that lets others obtain them.
  parents: [CWE-1390, CWE-668]

- id: CWE-532
  name: Insertion of Sensitive Information into Log File
  summary: Secrets or private data are written to a log.
  parents: [CWE-538]

- id: CWE-552
  name: Files or Directories Accessible to External Parties
  summary: Outsiders can reach files or directories that were not meant for them.
  parents: [CWE-668, CWE-285]

- id: CWE-617
  name: Reachable Assertion
  summary: Outside input can make an assertion fail, which stops the program.
  parents: [CWE-705]

- id: CWE-662
  name: Improper Synchronization
  summary: Threads or processes share a resource without the coordination that it needs.
  parents: [CWE-664, CWE-691]

- id: CWE-665
  name: Improper Initialization
  summary: A resource starts out in a missing or wrong state.
  parents: [CWE-664]

- id: CWE-667
  name: Improper Locking
  summary: A lock is not taken or not released where it must be.
  parents: [CWE-662]

- id: CWE-668
  name: Exposure of Resource to Wrong Sphere
  summary: A resource is made available to actors for whom it was not meant.
  parents: [CWE-664]

- id: CWE-672
  name: Operation on a Resource after Expiration or Release
  summary: A resource is used after it was released or ceased to be valid.
  parents: [CWE-666]

- id: CWE-674
  name: Uncontrolled Recursion
  summary: Recursion has no adequate limit on its depth, and can exhaust the stack.
  parents: [CWE-834]

- id: CWE-681
  name: Incorrect Conversion between Numeric Types
  summary: Converting a number to another type changes its value or sign, and the result is trusted.
  parents: [CWE-704]

- id: CWE-682
  name: Incorrect Calculation
  summary: A calculation gives a wrong result on which safety then depends.
  parents: []

- id: CWE-697
  name: Incorrect Comparison
  summary: A comparison tests the wrong thing, or too little, for the decision that rests on it.
  parents: []

- id: CWE-703
  name: Improper Check or Handling of Exceptional Conditions
  summary: An error or a rare condition is not foreseen, or is dealt with wrongly.
  parents: []

- id: CWE-704
  name: Incorrect Type Conversion or Cast
  summary: A value or an object is converted to a type that does not fit it.
  parents: [CWE-664]

- id: CWE-732
  name: Incorrect Permission Assignment for Critical Resource
  summary: A sensitive resource is given permissions that are wider than it needs.
  parents: [CWE-285, CWE-668]

- id: CWE-754
  name: Improper Check for Unusual or Exceptional Conditions
  summary: The code does not test, or tests wrongly, for a rare condition such as a failed call.
  parents: [CWE-703]

- id: CWE-755
  name: Improper Handling of Exceptional Conditions
  summary: An error is noticed but the response to it is absent or wrong.
  parents: [CWE-703]

- id: CWE-763
  name: Release of Invalid Pointer or Reference
  summary: Memory is released through a wrong pointer or by the wrong deallocator.
  parents: [CWE-404]

- id: CWE-770
  name: Allocation of Resources Without Limits or Throttling
  summary: Resources are handed out on request with no cap on their size or number.
  parents: [CWE-400, CWE-665]

- id: CWE-772
  name: Missing Release of Resource after Effective Lifetime
  summary: A handle or other resource is kept after its last use and never given back.
  parents: [CWE-404]

- id: CWE-787
  name: Out-of-bounds Write
  summary: Data is written before the start or past the end of the buffer that was meant.
  parents: [CWE-119]

- id: CWE-824
  name: Access of Uninitialized Pointer
  summary: A pointer is used before anything was assigned to it.
  parents: [CWE-119]

- id: CWE-825
  name: Expired Pointer Dereference
  summary: A pointer is followed to memory that is no longer valid.
  parents: [CWE-119, CWE-672]

- id: CWE-834
  name: Excessive Iteration
  summary: A loop can be made to run far more times than is reasonable.
  parents: [CWE-691]

- id: CWE-835
  name: Loop with Unreachable Exit Condition ('Infinite Loop')
  summary: Some input keeps a loop from ever meeting its condition for stopping.
  parents: [CWE-834]

- id: CWE-843
  name: Access of Resource Using Incompatible Type ('Type Confusion')
  summary: An object made as one type is accessed as another that is not compatible with it.
  parents: [CWE-704]

- id: CWE-862
  name: Missing Authorization
  summary: An action is carried out with no test of whether the actor is allowed it.
  parents: [CWE-285]

- id: CWE-863
  name: Incorrect Authorization
  summary: An actor's rights are tested, but the test lets through someone whom it should stop.
  parents: [CWE-285]

- id: CWE-908
  name: Use of Uninitialized Resource
  summary: Memory or another resource is used while it still holds whatever was there before.
  parents: [CWE-665]

- id: CWE-909
  name: Missing Initialization of Resource
  summary: A resource that needs setting up is never set up.
  parents: [CWE-665]

- id: CWE-924
  name: Improper Enforcement of Message Integrity During Transmission in a Communication Channel
  summary: A received message is not checked for having been altered on its way.
  parents: [CWE-345]

- id: CWE-1284
  name: Improper Validation of Specified Quantity in Input
  summary: A length or count given in the input is used without a sound test of it.
  parents: [CWE-20]

- id: CWE-1335
  name: Incorrect Bitwise Shift of Integer
  summary: A shift count can be negative, or at least as large as the width of the type.
  parents: [CWE-682]
