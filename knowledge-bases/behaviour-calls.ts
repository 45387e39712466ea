/** Matches a snake_case name in which one of `words` stands whole, between underscores or the ends. */
function part(words: string): RegExp {
  return new RegExp(`(?:^|_)(?:${words})(?:_|$)`);
}

function whole(names: string): RegExp {
  return new RegExp(`^_*(?:${names})(?:_s)?$`);
}

/** What a call does, by its name. Matching parts of names takes in wrappers, such as `kfree` and `g_malloc`. */
const CALLS = {
  allocate: part("[a-z]*alloc[a-z]*\\d*|[a-z]*(?:str|mem)n?dup|new\\d?|acquire_[a-z]*_?memory"),
  reallocate: part("[a-z]*realloc[a-z]*|resize|grow"),
  "allocate-aligned": part("aligned_alloc|memalign"),
  free: part("[a-z]*free[a-z]*|destroy|release|delete|dealloc[a-z]*|dispose|relinquish|cleanup"),
  "count-references": /(?:^|_)(?:k?ref|unref|refcount|incref|x?decref|hold|[a-z]?put)$|^(?:put|kref|refcount)_/,
  unlink: /(?:^|_)(?:h?list_(?:add|del|move|for)|del|remove|erase|unregister|detach|dequeue)(?:_|$)/,
  defer: part("work|timer|tasklet|rcu|callback"),
  "look-up": part("find|lookup|search|get|str[rp]?(?:chr|str|brk|tok)|memchr|getenv"),
  copy: part("[a-z]*mem(?:cpy|move|set)|bcopy|copy|strn(?:cpy|cat)"),
  "copy-out": part("copy_?to_user|copyout|put_user|nla_put"),
  "copy-string": part("[a-z]*(?:str|stp|wcs)(?:cpy|cat)|v?sprintf|gets|[fs]?scanf"),
  "copy-bounded": part("(?:str|wcs)n(?:cpy|cat)|readlink"),
  "measure-string": part("[a-z]*(?:str|wcs)n?len"),
  "compare-memory": part("memcmp|bcmp"),
  "wide-string": whole("wcs[a-z]+|wmem[a-z]+|mbs[a-z]*towcs"),
  classify: whole("is(?:alnum|alpha|ascii|blank|cntrl|x?digit|graph|lower|print|punct|space|upper)|to(?:lower|upper)"),
  format: part("[a-z]*printf|syslog"),
  "parse-number": whole("ato(?:i|l|ll|f)|strto(?:u?ll?|[dfk]|[iu]max)|[fs]?scanf"),
  "read-input": part("[fp]?read[a-z]*\\d*|recv[a-z]*|from_user|get_user|parse|decode|extract"),
  "read-character": whole("f?getw?c|getw?char|putc|ungetc"),
  "read-line": whole("fgetw?s|getline"),
  "stream-io": whole("fread|fwrite|fputs|fflush"),
  seek: whole("fseeko?|f[sg]etpos|ftello?|rewind"),
  "byte-order": part("ntoh[sl]|hton[sl]|[bl]e\\d\\d|bswap\\d*|recv"),
  open: whole("f?open(?:at)?|fdopen|freopen|creat|opendir|create_file[_aw]*"),
  close: whole("f?close|closedir|close_handle"),
  "check-path": whole("access|l?stat|realpath"),
  "read-link": whole("readlink(?:at)?"),
  execute: whole("system|popen|exec[lv]p?e?|shell_execute|win_exec"),
  fork: whole("v?fork"),
  "read-environment": whole("getenv|setlocale|localeconv|strerror"),
  "write-environment": whole("putenv|setenv|unsetenv"),
  "static-result": whole("strtok|strerror|asctime|ctime|localtime|gmtime|tmpnam"),
  "format-time": whole("asctime|ctime"),
  "at-exit": whole("atexit|at_quick_exit"),
  jump: whole("(?:sig)?(?:long|set)jmp"),
  privilege: whole("set(?:e|re|res)?[ug]id|setgroups"),
  random: whole("s?rand(?:om)?|[dlms]rand48"),
  maths: whole("(?:sqrt|pow|log(?:2|10)?|exp|a?(?:sin|cos|tan)h?|fmod|ceil|floor|round)[fl]?"),
  lock: part("[a-z]*lock|mutex|mtx"),
  "destroy-lock": part("(?:mtx|mutex)_destroy"),
  wait: part("(?:cnd|cond)_(?:timed)?wait"),
  wake: part("(?:cnd|cond)_(?:signal|broadcast)"),
  thread: whole("(?:thrd|pthread)_(?:create|join|detach)|create_thread"),
  "thread-storage": whole("tss_[a-z]+|pthread_(?:key_create|[gs]etspecific)"),
  "stop-thread": whole("pthread_(?:kill|cancel|setcanceltype)"),
  atomic: part("atomic"),
  "try-once": part("compare_exchange_weak|trylock"),
  signal: whole("signal|sigaction|raise"),
  variadic: whole("va_(?:arg|start|copy|end)"),
  assert: part("assert"),
  "windows-memory": whole("(?:local|global|heap|virtual)_(?:alloc|free)|format_message"),
};

export type CallBehaviour = keyof typeof CALLS;
export const CALL_BEHAVIOURS = Object.keys(CALLS) as CallBehaviour[];

/** Only the end of a longer name is read, which bounds the patterns' work. */
const LONGEST_NAME = 64;
const MOST_REMEMBERED = 20_000;
const remembered = new Map<string, readonly CallBehaviour[]>();

/** What calling the function or macro of this name does. */
export function behavioursOfCall(name: string): readonly CallBehaviour[] {
  const end = name.slice(-LONGEST_NAME);
  let found = remembered.get(end);
  if (!found) {
    // A block is no lock, and a clock isn't either.
    const snake = end
      .replace(/([a-z\d])([A-Z])/g, "$1_$2")
      .toLowerCase()
      .replace(/[bc]lock/g, "x");
    found = CALL_BEHAVIOURS.filter((behaviour) => CALLS[behaviour].test(snake));
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(end, found);
  }
  return found;
}
