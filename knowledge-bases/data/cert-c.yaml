# The rules of the SEI CERT C Coding Standard, by Carnegie Mellon University's Software Engineering Institute
# (github.com/cmu-sei/secure-coding-standards at 70cdaa59f041d14dbc00a6c15e75da30cf710528, CC BY 4.0).
# The ids are the standard's, and the CWEs are those in each rule's Related Guidelines; many rules list none.
# Every title, description and looksLike is model-written. It is not the standard's text, and its makers have not
# reviewed it. Prevalence and signals are a model's estimates from general knowledge of each rule, not counts.
# Imported pages borrow them by id, so a change to them needs a new version in rule-base.ts.

- id: ARR30-C
  title: Array index or pointer outside its bounds
  cwe: [CWE-119, CWE-123, CWE-125]
  prevalence: high
  signals: [index, step-pointer, read-input]
  description: An index or offset can fall before the start or past the end of a buffer. The read leaks neighbouring
    memory, and the write corrupts it.
  looksLike: buf[i], table[idx] or *(ptr + offset) where index, len, count or pos comes from input; a loop with i <=
    size; a signed int checked only against max; while (*p++) or p += n with no test against end.

- id: ARR32-C
  title: Unbounded length of a stack array
  cwe: [CWE-758]
  prevalence: low
  signals: [variable-array]
  description: A variable-length array takes its size from a value that may be zero, negative or huge. The stack is
    exhausted or overlaps other memory.
  looksLike: A local such as char buf[len] or int tmp[n * m], with len or n a parameter or parsed field that has no
    lower and upper limit.

- id: ARR36-C
  title: Distance or order of unrelated pointers
  cwe: [CWE-469]
  prevalence: rare
  signals: [step-pointer]
  description: Pointers into different objects are subtracted or ordered. The result means nothing, so a length or
    bounds test built on it is wrong.
  looksLike: end - start, p < limit or p >= base where the two sides come from separate buffers or struct members, or
    where one dates from before a realloc.

- id: ARR37-C
  title: Stepping a pointer across a lone object
  cwe: []
  prevalence: rare
  signals: [step-pointer, take-address]
  description: Code indexes a single variable or struct member as if more elements followed it. It reaches padding or
    unrelated memory.
  looksLike: p = &s->first followed by p++ or p[i] to walk the fields of a struct, or (&value)[1].

- id: ARR38-C
  title: Library call with a length beyond the buffer
  cwe: [CWE-119, CWE-121, CWE-123, CWE-125, CWE-129, CWE-805]
  prevalence: high
  signals: [copy, copy-bounded, stream-io, copy-out]
  description: A memory or I/O function is given a count larger than its source or destination. It overflows the one or
    reads past the other.
  looksLike: memcpy, memmove, memset, memcmp, strncpy, fread, read, recv, copy_from_user or copy_to_user with a len or
    size from a packet or header that is never compared with sizeof(dst) or the bytes of data left.

- id: ARR39-C
  title: Byte count used as an element offset
  cwe: [CWE-468]
  prevalence: low
  signals: [sizeof, step-pointer]
  description: A size in bytes is added to a pointer whose elements are wider than a byte. It is multiplied a second
    time and the access lands far beyond its target.
  looksLike: ptr + sizeof(x), ptr + offsetof(type, field) or words[wcslen(s) * sizeof(wchar_t)] on an int, wchar_t or
    struct pointer that is not cast to char *.

- id: CON30-C
  title: Per-thread data leaked at thread exit
  cwe: []
  prevalence: rare
  signals: [thread-storage]
  description: Memory kept under a thread-specific key is never released. Each thread that ends leaks it, until memory runs out.
  looksLike: tss_create(&key, NULL) with no destructor, then tss_set(key, malloc(n)) and no free(tss_get(key)) before
    the thread ends.

- id: CON31-C
  title: Mutex torn down while in use
  cwe: [CWE-667]
  prevalence: low
  signals: [destroy-lock]
  description: A mutex is destroyed when a thread still holds it or waits on it. The data it guards loses protection,
    and waiters touch a dead object.
  looksLike: mtx_destroy or pthread_mutex_destroy in a worker or cleanup path that runs before thrd_join of every user,
    or between lock and unlock.

- id: CON32-C
  title: Race between neighbouring bit-fields
  cwe: []
  prevalence: rare
  signals: [bit-field]
  description: Threads update different bit-fields that share one storage word. Each rewrites the whole word, so one
    update erases the other.
  looksLike: "Members such as unsigned busy : 1 and unsigned closed : 1 assigned from different threads under separate
    locks or none."

- id: CON33-C
  title: Non-reentrant library call from several threads
  cwe: [CWE-330, CWE-377, CWE-676]
  prevalence: low
  signals: [static-result]
  description: A function with hidden static state is called concurrently. One thread receives or corrupts the result of another.
  looksLike: strtok, strerror, asctime, ctime, localtime, gmtime, rand, getenv, setlocale or tmpnam(NULL) in threaded
    code, with no mutex and no _r variant.

- id: CON34-C
  title: Thread given an object that dies too soon
  cwe: []
  prevalence: rare
  signals: [thread, thread-storage]
  description: A thread receives the address of a local or thread-local object that can end before the thread does. It
    then uses dead storage.
  looksLike: thrd_create(&t, worker, &local) with a return or thrd_detach ahead of thrd_join.

- id: CON35-C
  title: Locks taken in conflicting orders
  cwe: []
  prevalence: low
  signals: [lock]
  description: Two paths acquire the same mutexes in opposite order. Each can wait forever for the one that the other holds.
  looksLike: mtx_lock(&a->lock) then mtx_lock(&b->lock) where callers may swap a and b, or nested mutex_lock and
    spin_lock calls reversed elsewhere.

- id: CON36-C
  title: Condition not tested again after a wait
  cwe: []
  prevalence: rare
  signals: [wait]
  description: A thread takes any wake-up as proof that its condition holds. After a spurious or stolen wake-up it works
    on state that is not ready.
  looksLike: if (!ready) cnd_wait(&cond, &lock), or cnd_timedwait, where a while loop is needed.

- id: CON37-C
  title: Handler installed with signal among threads
  cwe: []
  prevalence: rare
  signals: [signal, thread]
  description: The standard signal function is used in a process with more than one thread. ISO C leaves the outcome
    undefined, so handlers may run unpredictably.
  looksLike: signal(SIGINT, handler) in a program that also calls thrd_create, on a platform without POSIX guarantees.

- id: CON38-C
  title: Wake-up sent to the wrong waiter
  cwe: []
  prevalence: rare
  signals: [wake, wait]
  description: Threads wait for different conditions on one condition variable, and only one is woken. The thread that
    could proceed sleeps forever.
  looksLike: cnd_signal or pthread_cond_signal, not broadcast, on a variable whose waiters loop on different predicates.

- id: CON39-C
  title: Thread handle released twice
  cwe: []
  prevalence: rare
  signals: [thread]
  description: A thread is joined or detached after its handle has been given up. The call acts on a stale or reused identity.
  looksLike: thrd_join(t) after thrd_detach(t) or an earlier join, including a worker that calls thrd_detach(thrd_current()).

- id: CON40-C
  title: Atomic update split into two steps
  cwe: [CWE-366]
  prevalence: low
  signals: [atomic]
  description: An atomic object is loaded and then stored, or loaded twice, in one computation. Another thread can
    change it in between, and an update is lost.
  looksLike: n = n + 1 or n * (n + 1) on an _Atomic, or atomic_store(&flag, !atomic_load(&flag)), in place of
    atomic_fetch_add or compare-exchange.

- id: CON41-C
  title: Spurious failure taken as final
  cwe: []
  prevalence: rare
  signals: [try-once]
  description: An operation that may fail for no reason is tried only once. The update is dropped or a false conflict is reported.
  looksLike: atomic_compare_exchange_weak or mtx_trylock in a single if, with no do-while retry.

- id: CON43-C
  title: Shared data touched without synchronisation
  cwe: [CWE-366]
  prevalence: medium
  signals: [lock, atomic, defer, thread, volatile]
  description: Two threads access one object, at least one writing, with nothing to order them. State is corrupted, or
    changes between its check and its use.
  looksLike: A global, list, state flag or refcount read or written before mutex_lock or spin_lock, after unlock, or on
    one path that skips the lock; a shared value fetched twice; volatile used as a lock.

- id: DCL30-C
  title: Address of a local outlives its scope
  cwe: []
  prevalence: low
  signals: [local-array, take-address]
  description: A pointer to an automatic object survives the block that owns it. Later use reads or writes a stack frame
    that has been reused.
  looksLike: return buf or return &local, *out = local_array, or &local left in a global, list or callback context.

- id: DCL31-C
  title: Function or type left implicit
  cwe: []
  prevalence: rare
  signals: [extern]
  description: A name is used without a full declaration, so an old compiler assumes int. Pointers are truncated and
    arguments go unchecked.
  looksLike: A call to malloc with no stdlib.h or prototype in scope, extern count with no type, or a definition lacking
    a return type.

- id: DCL36-C
  title: One name both static and external
  cwe: []
  prevalence: rare
  signals: [extern]
  description: One source file makes the same name both private to itself and visible to the linker. Which object it
    names is undefined.
  looksLike: int limit and static int limit both at file scope.

- id: DCL37-C
  title: Clash with a name the implementation owns
  cwe: []
  prevalence: rare
  signals: [macro]
  description: The program introduces a name set aside for the compiler or library. It can silently replace or be
    replaced by the real one.
  looksLike: Macros or globals that begin with two underscores or an underscore and a capital, or a private errno,
    malloc or SIZE_MAX.

- id: DCL38-C
  title: One-element array used as a variable tail
  cwe: []
  prevalence: rare
  signals: [flexible-array]
  description: A struct ends in an array of fixed size one that is indexed beyond that size. The optimiser may assume
    that such access never happens.
  looksLike: A last member data[1], allocated with extra room and accessed as s->data[i], where data[] is meant.

- id: DCL39-C
  title: Stale bytes leak through a copied struct
  cwe: []
  prevalence: medium
  signals: [copy-out]
  description: A struct with padding or unset members is copied whole to a less trusted party. Leftover stack or heap
    content discloses secrets and addresses.
  looksLike: A local struct filled field by field with no memset, then given with sizeof to copy_to_user, nla_put, send
    or write.

- id: DCL40-C
  title: Declarations that disagree on type
  cwe: []
  prevalence: rare
  signals: [extern]
  description: Separate declarations give one function or object different types. Code built against the wrong one
    misreads or overwrites memory.
  looksLike: extern int *table against int table[8], extern int against a short, or a local prototype that differs from
    the definition.

- id: DCL41-C
  title: Initialiser skipped at the top of a switch
  cwe: []
  prevalence: rare
  signals: [switch]
  description: A variable is set up between a switch and its first label, where control never passes. The cases then use
    an indeterminate value.
  looksLike: "switch (kind) { int n = 4; case 0: ... } with n read in a case."

- id: DCL42-C
  title: False promise of purity in an attribute
  cwe: []
  prevalence: rare
  signals: [attribute]
  description: A function is marked as free of state or effects although it is not. The compiler may merge, move or drop
    calls and change the result.
  looksLike: "[[unsequenced]] or [[reproducible]] on a function that keeps a static counter, writes a global or performs I/O."

- id: ENV30-C
  title: Writing into a library-owned string
  cwe: []
  prevalence: rare
  signals: [read-environment]
  description: Code alters storage that the library returned for reading only. The environment or locale is corrupted
    for the rest of the process.
  looksLike: strtok, strcat or p[i] = c applied to the result of getenv, setlocale, localeconv or strerror without a copy.

- id: ENV31-C
  title: Stale envp after the environment changes
  cwe: []
  prevalence: rare
  signals: [write-environment, read-environment]
  description: A saved pointer to the environment is used after a call that may move it. It shows old or freed entries.
  looksLike: A loop over envp, the third parameter of main, after setenv, putenv or _putenv_s.

- id: ENV32-C
  title: Exit handler that never comes back
  cwe: [CWE-705]
  prevalence: rare
  signals: [at-exit, jump]
  description: A function that runs at exit leaves by exiting again or by jumping away. Remaining cleanup is skipped and
    behaviour is undefined.
  looksLike: exit, quick_exit or longjmp inside a function registered with atexit or at_quick_exit.

- id: ENV33-C
  title: Command run through a shell
  cwe: [CWE-88, CWE-676]
  prevalence: medium
  signals: [execute]
  description: A string is handed to the command interpreter. Metacharacters in it, or a hostile search path, let an
    attacker inject commands.
  looksLike: system(cmd) or popen(cmd, mode) with cmd built by sprintf, snprintf or strcat from a filename, argument,
    URL or other input.

- id: ENV34-C
  title: Library's static result kept too long
  cwe: []
  prevalence: rare
  signals: [read-environment, static-result]
  description: A pointer into a buffer that the library reuses is held across another call. Its content changes or is
    freed unnoticed.
  looksLike: a = getenv(x); b = getenv(y); strcmp(a, b), or a kept result of strerror, asctime, localeconv or setlocale
    with no strdup.

- id: ERR30-C
  title: errno consulted at the wrong moment
  cwe: [CWE-456]
  prevalence: low
  signals: [errno]
  description: errno is tested without being cleared first, or without the call having reported failure. Errors are
    invented or missed.
  looksLike: strtoul or strtod with no errno = 0 before it, or if (errno) after fopen or ftell in place of a test of the result.

- id: ERR32-C
  title: errno read inside a signal handler
  cwe: []
  prevalence: rare
  signals: [signal, errno]
  description: A handler depends on errno where its value is unspecified, or overwrites it. The wrong error is acted on.
  looksLike: perror or errno after a failed signal call in a handler, or waitpid in a handler that does not save and
    restore errno.

- id: ERR33-C
  title: Failure of a standard call ignored
  cwe: [CWE-252, CWE-253, CWE-391]
  prevalence: medium
  signals: [allocate, reallocate, open, seek, stream-io]
  description: The result that signals failure is not examined. Execution goes on with a null pointer, a partial buffer
    or a wrong length.
  looksLike: malloc, calloc, realloc, fopen, fread, fgets, fseek or snprintf with the result dropped or used unchecked;
    p = realloc(p, size).

- id: ERR34-C
  title: Number parsed with no error check
  cwe: [CWE-676, CWE-758]
  prevalence: low
  signals: [parse-number]
  description: Text is converted by a means that cannot report bad or oversized input. Garbage becomes a plausible
    number that drives later logic.
  looksLike: atoi, atol, atof or sscanf with %d on input, or strtol with no look at endptr and ERANGE.

- id: EXP30-C
  title: Result hangs on unsequenced effects
  cwe: [CWE-758]
  prevalence: rare
  signals: []
  description: One expression changes an object and also uses it, with no defined order. The outcome varies between compilers.
  looksLike: a[i] = i++, f(n++, n), or g(next(), next()) where both calls change the same state.

- id: EXP32-C
  title: Volatile qualifier cast away
  cwe: []
  prevalence: rare
  signals: [volatile]
  description: A volatile object is reached through a plain pointer. The compiler may cache or remove accesses that had to happen.
  looksLike: (int *)&reg for a volatile register or flag, then polled or written through that pointer.

- id: EXP33-C
  title: Value used before it is set
  cwe: [CWE-456, CWE-457, CWE-758, CWE-908]
  prevalence: medium
  signals: [uninitialised]
  description: A variable or buffer is read on a path that never gave it a value. Leftover data steers the program or is
    disclosed.
  looksLike: A local ret, len or pointer assigned only in some branches; goto out or err that frees an unset pointer;
    malloc or kmalloc memory read with no memset; an output parameter used after a failed call.

- id: EXP34-C
  title: Access through a pointer that may be null
  cwe: [CWE-476]
  prevalence: high
  signals: [dereference, look-up, allocate, null-pointer]
  description: A pointer that can be NULL is followed without a test. The process or kernel crashes, and sometimes an
    attacker gains control.
  looksLike: p->field, *p, strlen(p) or memcpy(p, ...) right after malloc, kmalloc, kzalloc, strchr or a get, find or
    lookup call, with no if (!p); a NULL check placed after the first use.

- id: EXP35-C
  title: Array inside a returned struct outlived or changed
  cwe: []
  prevalence: rare
  signals: []
  description: An array member of a temporary struct is written, or used after its expression ends. The storage is no
    longer valid.
  looksLike: p = make().items kept for later, or make().items[0]++, where make returns a struct by value.

- id: EXP36-C
  title: Misaligned access after a pointer cast
  cwe: []
  prevalence: low
  signals: [cast-pointer]
  description: A byte address is treated as a wider type that needs alignment. The access traps or gives wrong data on
    some processors.
  looksLike: "*(uint32_t *)(buf + offset) or (struct header *)data on a char or uint8_t buffer, in place of memcpy."

- id: EXP37-C
  title: Call that mismatches the callee's parameters
  cwe: [CWE-628]
  prevalence: rare
  signals: [extern]
  description: A function gets more, fewer or differently typed arguments than its definition takes. It works on garbage
    from registers or the stack.
  looksLike: A call through a cast function pointer or an empty prototype, or open with O_CREAT and no mode.

- id: EXP39-C
  title: Object read as an unrelated type
  cwe: [CWE-119, CWE-125, CWE-704]
  prevalence: low
  signals: [cast-pointer]
  description: Memory of one type is accessed as another. Aliasing assumptions break, or fields are read beyond the real object.
  looksLike: "*(int *)&real, or a cast of a void * or base object to a larger struct with no check of its type, kind or tag."

- id: EXP40-C
  title: Write to an object defined const
  cwe: []
  prevalence: rare
  signals: [cast-pointer]
  description: A constant is changed through a pointer that has lost its qualifier. The write faults or is invisible to
    optimised code.
  looksLike: A cast such as (char *) or (int *) that removes const, followed by assignment, memset or strcpy.

- id: EXP42-C
  title: Structs compared byte for byte
  cwe: []
  prevalence: rare
  signals: [compare-memory]
  description: Whole structs are compared including the gaps between members. Equal values can differ, so lookups and
    checks go wrong.
  looksLike: memcmp(a, b, sizeof(struct key)) on an unpacked struct with members of mixed sizes.

- id: EXP43-C
  title: Overlap where restrict promises none
  cwe: []
  prevalence: rare
  signals: [restrict]
  description: Two pointers declared not to alias reach the same memory, and one writes. The data comes out corrupted.
  looksLike: memcpy(buf, buf + n, len) in place of memmove, strcpy(s, s + 1), or sprintf with its destination among the
    arguments.

- id: EXP44-C
  title: Effect placed in an unevaluated operand
  cwe: []
  prevalence: rare
  signals: [sizeof]
  description: An increment or call sits in an operand that is examined only for its type. It never runs, and later code
    assumes it did.
  looksLike: sizeof(i++), _Alignof(int[++n]) or _Generic(next(), ...).

- id: EXP45-C
  title: Assignment typed for a comparison
  cwe: [CWE-480, CWE-481]
  prevalence: low
  signals: [assign-in-condition]
  description: A condition assigns where it was meant to compare. The test has a fixed outcome and the variable is overwritten.
  looksLike: if (uid = 0) or while (c = ' ' && ...), with = standing for ==.

- id: EXP46-C
  title: Bit operator in place of a logical one
  cwe: [CWE-480, CWE-569]
  prevalence: rare
  signals: [mask]
  description: Truth values are combined by a bit operation. Both sides always run and non-zero values can cancel, so a
    guard fails.
  looksLike: p != NULL & p->len > 0, !flags & MASK, or | written for ||.

- id: EXP47-C
  title: Variadic argument fetched as the wrong type
  cwe: []
  prevalence: rare
  signals: [variadic]
  description: A variable argument is read with a type other than its promoted one, or when none is left. The function
    gets garbage.
  looksLike: va_arg(ap, char), va_arg(ap, short) or va_arg(ap, float), or a va_arg loop with no count or sentinel.

- id: FIO30-C
  title: Attacker-controlled format string
  cwe: [CWE-20, CWE-134]
  prevalence: medium
  signals: [format]
  description: Outside text is interpreted as a format. Its directives read the stack, write memory or crash the process.
  looksLike: printf(msg), fprintf(out, buf), snprintf(dst, size, input) or syslog(level, text) with a variable where
    "%s" should be.

- id: FIO32-C
  title: Untrusted path may name a device
  cwe: []
  prevalence: rare
  signals: [open]
  description: A supplied name is opened as though it must be a regular file. A device or pipe hangs the program or
    exposes hardware.
  looksLike: fopen or open on a user's path with no fstat and S_ISREG, no O_NONBLOCK, or no refusal of names like CON
    and /dev/tty.

- id: FIO34-C
  title: End of file confused with a character
  cwe: [CWE-197]
  prevalence: low
  signals: [read-character, end-of-file]
  description: The result of a character read is narrowed before the end-of-file test. Input stops early at byte 0xFF,
    or the loop never ends.
  looksLike: char c = getc(fp), fgetc or getchar, then c != EOF; a wchar_t holding getwc and compared with WEOF.

- id: FIO37-C
  title: Line assumed to have a last character
  cwe: [CWE-241]
  prevalence: low
  signals: [read-line]
  description: A line just read is taken to be at least one character long. A leading zero byte makes the index wrap,
    and the write lands outside the buffer.
  looksLike: line[strlen(line) - 1] = 0 after fgets or fgetws, to strip the newline, with no test for length 0.

- id: FIO38-C
  title: Stream duplicated by value
  cwe: []
  prevalence: rare
  signals: []
  description: A stream's control object is copied and the copy is used. Its internal state no longer matches the
    library's, causing crashes.
  looksLike: FILE copy = *stdout or memcpy of a FILE, then fputs or fprintf to &copy.

- id: FIO39-C
  title: Read and write mixed on an update stream
  cwe: [CWE-664]
  prevalence: rare
  signals: [stream-io]
  description: A stream switches direction with nothing to synchronise its buffer. Wrong data is read or written.
  looksLike: fwrite then fread, or the reverse, on a file opened "r+", "w+" or "a+", with no fflush, fseek or rewind between.

- id: FIO40-C
  title: Buffer trusted after a failed line read
  cwe: []
  prevalence: rare
  signals: [read-line]
  description: The target of a failed line read is used as a string. Its content is indeterminate and may have no terminator.
  looksLike: fgets or fgetws returns NULL and buf still reaches strlen, strcmp or printf without buf[0] = 0.

- id: FIO41-C
  title: Stream expression evaluated twice by a macro
  cwe: []
  prevalence: rare
  signals: [read-character]
  description: A character I/O macro gets a stream operand that changes state. It may run repeatedly, opening or skipping streams.
  looksLike: getc(files[i++]), putc(c, fp = fopen(...)), or the same with getwc and putwc.

- id: FIO42-C
  title: File or descriptor left open
  cwe: [CWE-403, CWE-404, CWE-459, CWE-772, CWE-773, CWE-775]
  prevalence: medium
  signals: [open]
  description: Some path loses a handle without closing it. Descriptors run out, or a child process inherits access to the file.
  looksLike: fopen, open, socket or accept followed by an error return or goto that skips fclose or close; exec with no
    O_CLOEXEC.

- id: FIO44-C
  title: Fabricated file position
  cwe: []
  prevalence: rare
  signals: [seek]
  description: A stream is moved to a position object that the library did not produce. The resulting offset and state
    are undefined.
  looksLike: fsetpos(fp, &pos) where pos was set by memset or arithmetic and not by fgetpos.

- id: FIO45-C
  title: File swapped between check and use
  cwe: []
  prevalence: low
  signals: [open, check-path]
  description: A path is examined and then used in a separate step. An attacker replaces the file in between and
    redirects the operation.
  looksLike: access, stat or a trial fopen on a path, then open, fopen, chmod, chown or unlink of that name, without
    O_EXCL or a descriptor-based call.

- id: FIO46-C
  title: Stream used after closing
  cwe: []
  prevalence: low
  signals: [close]
  description: A stream is operated on after it has been closed. Its memory may be freed or belong to another file.
  looksLike: fclose(fp) followed by fprintf, fread or a second fclose(fp), often in cleanup; printf after fclose(stdout).

- id: FIO47-C
  title: Format directives that mismatch their arguments
  cwe: [CWE-685, CWE-686]
  prevalence: low
  signals: [format]
  description: A format has a malformed directive, or one whose argument is missing or of another type. Memory is
    misread or overwritten.
  looksLike: printf with %s for an int or %d for a size_t or pointer, scanf with %ld into an int, or fewer arguments
    than directives.

- id: FLP30-C
  title: Loop counted in floating point
  cwe: []
  prevalence: rare
  signals: [float]
  description: A loop advances a floating value that rounds at each step. It runs the wrong number of times, or forever.
  looksLike: A for loop with t += step and t != stop on a float, or a step too small to change a large double.

- id: FLP32-C
  title: Maths call outside its valid inputs
  cwe: [CWE-682]
  prevalence: low
  signals: [maths]
  description: A mathematical function gets an argument for which it has no finite answer, and nothing notices. NaN or
    infinity flows into later decisions.
  looksLike: sqrt, log, pow, acos, exp or fmod on unchecked input, with no isnan, isfinite or fetestexcept afterwards.

- id: FLP34-C
  title: Floating value too large for its target
  cwe: [CWE-197, CWE-681]
  prevalence: low
  signals: [float]
  description: A floating value is converted to a type that cannot hold it. The undefined result can become a size or index.
  looksLike: (int)value, (size_t)(width * scale) or (float)wide on a double with no limit or NaN test.

- id: FLP36-C
  title: Large integer rounded by a float
  cwe: []
  prevalence: rare
  signals: [float]
  description: An integer is stored in a floating type with too few digits. Low bits vanish and sums or comparisons are off.
  looksLike: float f = count for a long, or an int64_t or size_t passed through double and back.

- id: FLP37-C
  title: Floats compared as raw bytes
  cwe: []
  prevalence: rare
  signals: [float, compare-memory]
  description: Floating values are tested for equality by their bits. Signed zeros and NaNs give the opposite of the
    numeric answer.
  looksLike: memcmp over a float, a double or a struct that contains one.

- id: FLP38-C
  title: Generic maths macro given unsuitable types
  cwe: []
  prevalence: rare
  signals: [maths]
  description: A type-generic maths macro gets arguments for which no matching function exists. The call has undefined behaviour.
  looksLike: A tgmath.h macro such as pow or remainder mixing _Decimal64 with double, or a complex argument to a
    real-only macro.

- id: INT30-C
  title: Unsigned arithmetic wraps around
  cwe: [CWE-131, CWE-190, CWE-191, CWE-680]
  prevalence: high
  signals: [add, multiply, unsigned]
  description: An unsigned sum, difference or product passes its limit and wraps. A length check is bypassed or too
    little memory is allocated.
  looksLike: count * size, len + 1, offset + len > total or len - header on size_t, unsigned, u32 or uint32_t input,
    ahead of malloc, kmalloc or memcpy, with no SIZE_MAX or UINT_MAX test.

- id: INT31-C
  title: Integer truncated or changed in sign
  cwe: [CWE-192, CWE-197, CWE-681, CWE-704]
  prevalence: medium
  signals: [cast, unsigned]
  description: A value is converted to a type that cannot represent it. A negative length turns huge, or a large one
    turns small, and defeats a check.
  looksLike: An int len passed as size_t to memcpy or malloc with no len < 0 test; a size_t, long or u64 assigned to
    int, short or u16; a comparison of signed with unsigned.

- id: INT32-C
  title: Signed arithmetic overflows
  cwe: [CWE-190, CWE-191, CWE-680]
  prevalence: high
  signals: [add, multiply, shift]
  description: A signed computation exceeds its type. The behaviour is undefined, and in practice sizes and offsets go
    negative or checks are optimised away.
  looksLike: width * height, a + b, n * 10 + digit, -x or INT_MIN / -1 on int or long input with no INT_MAX test beforehand.

- id: INT33-C
  title: Divisor can be zero
  cwe: [CWE-369]
  prevalence: medium
  signals: [divide]
  description: A quotient or remainder is computed with a divisor that input can make zero. The process traps.
  looksLike: total / count or x % n where the right side is a header field, width, rate or parameter never compared with 0.

- id: INT34-C
  title: Shift count out of range
  cwe: [CWE-682, CWE-758]
  prevalence: low
  signals: [shift]
  description: A shift amount can be negative or reach the width of the type. The resulting mask or size is undefined.
  looksLike: 1 << bits, value >> shift or 1 << (32 - n) with the count taken from input and not limited.

- id: INT35-C
  title: Value bits inferred from storage size
  cwe: [CWE-681]
  prevalence: rare
  signals: [shift, sizeof]
  description: The number of usable bits in an integer is derived from its byte size. Where the type has padding bits,
    limits and shifts come out too large.
  looksLike: sizeof(unsigned) * CHAR_BIT or sizeof(long) * 8 as the bound of a shift or range test.

- id: INT36-C
  title: Address squeezed through an integer
  cwe: [CWE-119, CWE-466, CWE-587, CWE-704, CWE-758]
  prevalence: rare
  signals: [pointer-integer]
  description: A pointer passes through an integer type that cannot hold it, or is made from an arbitrary number. The
    address is truncated or invalid.
  looksLike: (int)ptr or (unsigned)ptr in place of uintptr_t, flags packed into pointer bits, or (char *)number.

- id: MEM30-C
  title: Use after free or double free
  cwe: [CWE-416, CWE-672]
  prevalence: high
  signals: [free, reallocate, count-references, unlink, defer, lock]
  description: Memory is read, written or released again once it has been given back. An attacker who refills it can
    corrupt the heap or run code.
  looksLike: free(p), kfree, delete, or a put, unref, release or destroy call, then p->next or another free on an error
    path; a dangling pointer left in a list, timer or work item; an old pointer kept across realloc.

- id: MEM31-C
  title: Allocation leaked on some path
  cwe: [CWE-401, CWE-404, CWE-459, CWE-771, CWE-772]
  prevalence: high
  signals: [allocate, jump-to-cleanup]
  description: The last pointer to heap memory is lost without a release. Repeating the path exhausts memory.
  looksLike: malloc, calloc, strdup, kmalloc or kzalloc followed by an early return err or goto fail that skips free or
    kfree; an owning pointer overwritten.

- id: MEM33-C
  title: Struct with a flexible tail handled by value
  cwe: []
  prevalence: rare
  signals: [flexible-array]
  description: A struct that ends in an unsized array is placed on the stack, assigned or passed by value. The tail has
    no storage or is not copied.
  looksLike: A local struct with a data[] member, *dst = *src, or a by-value parameter, followed by use of data[i].

- id: MEM34-C
  title: Release of a pointer the allocator never gave
  cwe: [CWE-590]
  prevalence: low
  signals: [free, reallocate]
  description: A stack, static or interior address is handed to the deallocator. Heap bookkeeping is corrupted.
  looksLike: free or realloc of a local array, a string literal or a pointer advanced by p++, often one that is heap
    memory on other paths.

- id: MEM35-C
  title: Allocation smaller than what is stored
  cwe: [CWE-131, CWE-680, CWE-789]
  prevalence: medium
  signals: [allocate, reallocate]
  description: The size requested is less than the data later written there. The writes overflow the heap block.
  looksLike: malloc(sizeof(ptr)) for sizeof(*ptr), malloc(n) for n wide elements, the wrong struct in sizeof, or a
    kmalloc size that omits a header or overflows.

- id: MEM36-C
  title: Special alignment lost on resizing
  cwe: []
  prevalence: rare
  signals: [allocate-aligned, reallocate]
  description: A block with extended alignment is resized by a function that guarantees only the ordinary one. Aligned
    instructions then fault.
  looksLike: realloc of a pointer from aligned_alloc or posix_memalign, later used for SIMD vectors.

- id: MSC30-C
  title: Predictable random numbers
  cwe: [CWE-327, CWE-330, CWE-338, CWE-676]
  prevalence: low
  signals: [random]
  description: A weak generator supplies values that must be hard to guess. An attacker can work out the sequence.
  looksLike: rand() or rand() % n making a key, token, nonce, password, session id or temporary name.

- id: MSC32-C
  title: Missing or guessable seed
  cwe: [CWE-327, CWE-330, CWE-331]
  prevalence: low
  signals: [random]
  description: A generator starts from a default, constant or predictable state. Its output repeats from run to run.
  looksLike: random() with no srandom, or srand(1), srand(time(NULL)) or srand(getpid()) before making secrets.

- id: MSC33-C
  title: Out-of-range date formatted into a fixed buffer
  cwe: []
  prevalence: rare
  signals: [format-time]
  description: A broken-down time with wild fields reaches a formatter that does not validate them. Its 26-byte buffer overflows.
  looksLike: asctime(tm) with tm_year, tm_mon or tm_wday from input, in place of strftime.

- id: MSC37-C
  title: Path with no return value
  cwe: [CWE-758]
  prevalence: low
  signals: []
  description: A function that promises a value can finish without giving one. The caller acts on garbage, perhaps as success.
  looksLike: return statements only inside an if, loop or switch, and none before the closing brace.

- id: MSC38-C
  title: Library macro used as a real symbol
  cwe: []
  prevalence: rare
  signals: [assert]
  description: A standard name that may exist only as a macro is redeclared, undefined or has its address taken.
    Behaviour is undefined.
  looksLike: extern int errno, (assert)(x), or assert, setjmp or va_start passed as a function pointer.

- id: MSC39-C
  title: Argument list reused after being consumed
  cwe: []
  prevalence: rare
  signals: [variadic]
  description: A va_list is read again after another function has advanced it. It yields wrong arguments or wild pointers.
  looksLike: vsnprintf(NULL, 0, fmt, ap) then vsnprintf or va_arg on the same ap, with no va_copy or new va_start.

- id: MSC40-C
  title: Code that the language forbids
  cwe: []
  prevalence: rare
  signals: []
  description: The program breaks a language constraint that the compiler tolerates. What it does then is not specified
    by the standard.
  looksLike: A non-static inline function that refers to a file-static name or defines a modifiable static variable.

- id: MSC41-C
  title: Secret embedded in the program
  cwe: [CWE-259, CWE-798]
  prevalence: low
  signals: [secret]
  description: A credential or key is written into the source. Anyone with the binary can extract it, and it cannot be rotated.
  looksLike: strcmp(password, "literal"), or a constant key, token or secret passed to a login, connect or encrypt call.

- id: POS30-C
  title: Link target left unterminated or overrun
  cwe: [CWE-170]
  prevalence: low
  signals: [read-link]
  description: The length from reading a symbolic link is misused. The terminator is missing or is written outside the buffer.
  looksLike: len = readlink(path, buf, sizeof(buf)) then buf[len] = 0, with no room reserved and no test for -1.

- id: POS34-C
  title: Stack buffer placed in the environment
  cwe: []
  prevalence: rare
  signals: [write-environment]
  description: The environment is left pointing at a local array. After the function returns, the variable holds
    whatever overwrites that frame.
  looksLike: putenv(buf) with buf a local filled by snprintf, in place of setenv.

- id: POS35-C
  title: Symlink test separate from the open
  cwe: [CWE-363]
  prevalence: low
  signals: [check-path]
  description: A name is checked for being a link and opened afterwards. An attacker plants a link in between and
    reaches another file.
  looksLike: lstat and S_ISLNK, then open of the same path with no O_NOFOLLOW or fstat comparison of st_ino and st_dev.

- id: POS36-C
  title: User id dropped before the groups
  cwe: [CWE-696]
  prevalence: low
  signals: [privilege]
  description: Root is given up before group privileges are. The later calls lack permission and the powerful groups remain.
  looksLike: setuid(getuid()) ahead of setgid or setgroups, or no setgroups at all.

- id: POS37-C
  title: Privilege drop not verified
  cwe: [CWE-273]
  prevalence: low
  signals: [privilege]
  description: The program assumes that it has shed its rights. If the call fails or leaves a saved id, untrusted work
    runs privileged.
  looksLike: setuid, seteuid, setgid or setresuid with the result ignored, and no test that setuid(0) now fails.

- id: POS38-C
  title: File offset shared by parent and child
  cwe: []
  prevalence: rare
  signals: [fork]
  description: Two processes use one inherited open file with no coordination. Each moves the other's position, so data
    is skipped or interleaved.
  looksLike: open, then fork, then read, write or lseek on the same fd in both branches.

- id: POS39-C
  title: Wire integer used in host order
  cwe: []
  prevalence: low
  signals: [byte-order]
  description: A multi-byte number crosses machines without conversion. Lengths, ports and addresses are misread.
  looksLike: recv or read into a uint32_t or uint16_t used without ntohl or ntohs, or send without htonl or htons.

- id: POS44-C
  title: Fatal signal aimed at one thread
  cwe: []
  prevalence: rare
  signals: [stop-thread]
  description: A signal is sent in order to stop a single thread. Its default action ends the entire process with no cleanup.
  looksLike: pthread_kill(thread, SIGTERM) or SIGKILL, in place of a stop flag or pthread_cancel.

- id: POS47-C
  title: Thread cancellable at any instruction
  cwe: []
  prevalence: rare
  signals: [stop-thread]
  description: A thread may be stopped in the middle of an update. Locks stay held and data is left half changed.
  looksLike: pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, ...) in a thread that locks or allocates.

- id: POS48-C
  title: Mutex released by a thread that does not own it
  cwe: [CWE-667]
  prevalence: low
  signals: [lock, destroy-lock]
  description: A thread unlocks or destroys a lock held by another. The owner's critical section is no longer exclusive.
  looksLike: pthread_mutex_unlock on a path that never locked, or pthread_mutex_destroy in cleanup while workers still run.

- id: POS49-C
  title: Adjacent fields guarded by different locks
  cwe: []
  prevalence: rare
  signals: [bit-field]
  description: Small members that share a memory word are changed by separate POSIX threads without one common lock. A
    write to one clobbers its neighbour.
  looksLike: Bit-fields or packed flags of one struct set under different pthread_mutex_lock calls, or none.

- id: POS50-C
  title: pthread argument in a dying stack frame
  cwe: []
  prevalence: rare
  signals: [thread]
  description: A POSIX thread keeps a pointer to storage that its creator is about to lose or reuse. It reads or writes
    dead memory.
  looksLike: pthread_create(&t, NULL, worker, &local) or a loop's &i, with return or pthread_detach before pthread_join.

- id: POS51-C
  title: pthread mutexes nested inconsistently
  cwe: []
  prevalence: low
  signals: [lock]
  description: POSIX threads take several locks in no agreed sequence. A cycle of waiters hangs the program.
  looksLike: pthread_mutex_lock(&from->mutex) then pthread_mutex_lock(&to->mutex), with no sorting by id or address.

- id: POS52-C
  title: Lock held across a slow call
  cwe: [CWE-557]
  prevalence: low
  signals: [lock]
  description: A thread waits on I/O or time while it owns a lock. A slow peer stalls every other thread, or deadlocks them.
  looksLike: recv, send, read, accept, connect or sleep between pthread_mutex_lock and pthread_mutex_unlock.

- id: POS53-C
  title: One condition variable paired with two mutexes
  cwe: []
  prevalence: rare
  signals: [wait]
  description: Threads wait at the same time on one condition with different locks. Wake-ups are lost and behaviour is undefined.
  looksLike: pthread_cond_wait(&cond, &first) in one thread and pthread_cond_timedwait(&cond, &second, ...) in another.

- id: POS54-C
  title: Failure of a POSIX call ignored
  cwe: [CWE-252, CWE-253, CWE-391]
  prevalence: low
  signals: [open, fork, privilege]
  description: The error result of a system interface goes unexamined. A bad descriptor, mapping or count is used as if valid.
  looksLike: open, read, write, mmap, fmemopen or posix_memalign with no test for -1, MAP_FAILED or non-zero; a negative
    ret used as a length.

- id: PRE30-C
  title: Unicode escape assembled by token pasting
  cwe: []
  prevalence: rare
  signals: [macro]
  description: A macro glues pieces together into a universal character name. The translation is undefined and may name
    another identifier.
  looksLike: a##b in a macro called with fragments such as \u04 and 01.

- id: PRE31-C
  title: Macro argument evaluated twice or never
  cwe: []
  prevalence: low
  signals: [macro, assert]
  description: An expression with an effect is passed to a macro that repeats or discards it. The effect happens the
    wrong number of times.
  looksLike: MIN(*p++, limit), MAX(read_next(), n), ABS(++i), or needed work inside assert.

- id: PRE32-C
  title: Conditional compilation inside macro arguments
  cwe: []
  prevalence: rare
  signals: []
  description: A directive appears within the argument list of something that may be a macro. The expansion is undefined.
  looksLike: "#ifdef, #else and #endif between the parentheses of a memcpy, printf or macro call."

- id: SIG30-C
  title: Unsafe call inside a signal handler
  cwe: [CWE-479]
  prevalence: low
  signals: [signal]
  description: A handler calls a function that the signal may have interrupted. Re-entering it corrupts the heap or
    stream state, or deadlocks.
  looksLike: malloc, free, printf, syslog, exit or longjmp reachable from a handler given to signal or sigaction.

- id: SIG31-C
  title: Handler touches ordinary global state
  cwe: [CWE-662, CWE-828]
  prevalence: low
  signals: [signal]
  description: A signal handler reads or writes data that the interrupted code may be changing. One side sees it half updated.
  looksLike: A handler that uses a global pointer, buffer or int which is neither volatile sig_atomic_t nor a lock-free atomic.

- id: SIG34-C
  title: Handler that reinstalls itself
  cwe: []
  prevalence: rare
  signals: [signal]
  description: A handler re-registers on a system that resets it at delivery. A second signal in the gap takes the default action.
  looksLike: signal(signum, handler) inside handler, in place of sigaction.

- id: SIG35-C
  title: Execution resumed after a hardware fault
  cwe: []
  prevalence: rare
  signals: [signal]
  description: A handler for an arithmetic or memory fault returns. The faulting instruction repeats or continues with
    undefined state.
  looksLike: A SIGFPE, SIGSEGV, SIGILL or SIGBUS handler that sets a flag and returns without _Exit or abort.

- id: STR30-C
  title: Write into a string constant
  cwe: []
  prevalence: low
  signals: [point-at-literal]
  description: The characters of a literal are changed in place. The process faults, or other uses of the shared literal
    change too.
  looksLike: char *s = "text" then s[0] = c, or a literal given to strtok, strcat or mkstemp.

- id: STR31-C
  title: String overflows its buffer
  cwe: [CWE-119, CWE-120, CWE-123, CWE-125, CWE-676]
  prevalence: high
  signals: [copy-string, local-array, measure-string]
  description: Text is copied into space too small for it and its closing zero. Adjacent stack or heap memory is overwritten.
  looksLike: strcpy, strcat, sprintf, gets or sscanf with %s into a fixed char buf or name; malloc(strlen(s)) without +
    1; a copy loop that stops only at a delimiter.

- id: STR32-C
  title: String with no terminator
  cwe: [CWE-119, CWE-123, CWE-125, CWE-170]
  prevalence: medium
  signals: [copy-bounded, measure-string]
  description: Bytes that may lack a closing zero are treated as a string. The reader runs past the buffer, leaking
    memory or crashing.
  looksLike: strncpy(dst, src, sizeof(dst)), memcpy, read or recv into buf, then strlen, strcmp, strchr or printf with
    %s, and no buf[n] = 0.

- id: STR34-C
  title: Sign extension of a char
  cwe: [CWE-704]
  prevalence: low
  signals: [cast]
  description: A plain char with its top bit set is widened directly. It turns negative, indexing before a table or
    passing for EOF.
  looksLike: table[*s] or int c = *p++ on a char pointer with no (unsigned char) cast.

- id: STR37-C
  title: Negative char given to a ctype function
  cwe: [CWE-704]
  prevalence: low
  signals: [classify]
  description: A classification or case function receives a negative value other than EOF. It reads outside its lookup table.
  looksLike: isalpha(*p), isdigit(s[i]), isspace, toupper or tolower on a plain char with no (unsigned char) cast.

- id: STR38-C
  title: Wide and byte strings mixed up
  cwe: []
  prevalence: rare
  signals: [wide-string]
  description: A string of one character width is measured or copied as the other. Lengths come out wrong, truncating
    text or overflowing buffers.
  looksLike: strlen or strncpy on a wchar_t pointer, wcscpy on a char buffer, or malloc(wcslen(s) + 1) without sizeof(wchar_t).

- id: WIN30-C
  title: Memory returned to the wrong allocator
  cwe: []
  prevalence: rare
  signals: [windows-memory]
  description: A block is released by a different family of functions than the one that made it. The heap is corrupted.
  looksLike: LocalAlloc, GlobalAlloc, HeapAlloc, VirtualAlloc or a FormatMessage buffer passed to free or to another
    family's release call.
