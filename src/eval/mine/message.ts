/** What a commit's message says of a flaw. */
export interface Claim {
  readonly cwe: string[];
  readonly cve: string[];
}

interface Flaw {
  readonly pattern: RegExp;
  readonly cwe?: string;
  /** The words count only in the subject. In a body they often explain a change that is about something else. */
  readonly subjectOnly?: true;
}

/** Matched against lower-case words with single spaces between them. The first that matches gives the CWE. */
const FLAWS: readonly Flaw[] = [
  { cwe: "CWE-416", pattern: /\b(used? after free|uaf)s?\b/ },
  { cwe: "CWE-415", pattern: /\bdouble free/ },
  { cwe: "CWE-787", pattern: /\b(out of bounds?|oob) ?(heap |stack )?writes?\b/ },
  { cwe: "CWE-125", pattern: /\b((out of bounds?|oob) ?(heap |stack )?read|over ?read)s?\b/ },
  { cwe: "CWE-119", pattern: /\b(buffer|heap) (over|under) ?(flow|run)|\b(memory|heap|stack) corruption/ },
  { cwe: "CWE-119", pattern: /\b(out of bounds?|oobs?|overruns?)\b/, subjectOnly: true },
  { cwe: "CWE-190", pattern: /\b(int|integer|signed|unsigned) overflow/, subjectOnly: true },
  { cwe: "CWE-191", pattern: /\b(int|integer|signed|unsigned) underflow/, subjectOnly: true },
  { cwe: "CWE-476", pattern: /\bnull ?(pointer |ptr )?deref/, subjectOnly: true },
  { cwe: "CWE-369", pattern: /\bdiv(ide|ision)? by (zero|0)\b/, subjectOnly: true },
  { cwe: "CWE-908", pattern: /\buninit\w* (memory|read)|\b(use|read) of (an )?uninit/, subjectOnly: true },
  { cwe: "CWE-674", pattern: /\b(infinite|unbounded|uncontrolled) recursion/, subjectOnly: true },
  { cwe: "CWE-835", pattern: /\b(infinite|endless) loop/, subjectOnly: true },
  { cwe: "CWE-22", pattern: /\b(path|directory) traversal/ },
  { cwe: "CWE-78", pattern: /\b(command|shell) injection/ },
  { cwe: "CWE-134", pattern: /\bformat string (bug|vuln|injection|attack)/ },
  { pattern: /\bcve \d{4} \d{4,}\b|\bghsa( \w{4}){3}\b/ },
  {
    pattern:
      /\b(over|under)flows?\b|\bvulnerabilit|\bsecurity (fix|bug|issue|flaw)|\btype confusion|\bdenial of service/,
    subjectOnly: true,
  },
];

/** A subject that names a flaw only because a tool did. */
const COSMETIC = /\b(warnings?|typos?|false positives?)\b/;

const wordsOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d_]+/g, " ");

export function subjectOf(message: string): string {
  return message.split("\n", 1)[0]?.trim() ?? "";
}

/** `undefined` if the message names no security flaw. */
export function claimOf(message: string): Claim | undefined {
  const [subject, whole] = [wordsOf(subjectOf(message)), wordsOf(message)];
  const named = [
    ...FLAWS.filter(({ pattern }) => pattern.test(subject)),
    ...FLAWS.filter(({ pattern, subjectOnly }) => !subjectOnly && pattern.test(whole)),
  ];
  const cve = [...new Set(message.toUpperCase().match(/\bCVE-\d{4}-\d{4,}/g))];
  if (named.length === 0 || (COSMETIC.test(subject) && cve.length === 0)) return undefined;
  return { cwe: named.flatMap(({ cwe }) => cwe ?? []).slice(0, 1), cve };
}

/** How a revert names what it undoes. */
export interface Revert {
  /** Whole or abbreviated. */
  readonly commits: readonly string[];
  readonly subject: string | undefined;
}

/** `undefined` if the message is not that of a revert. */
export function revertOf(message: string): Revert | undefined {
  const named = message.matchAll(/\brevert(?:s|ed|ing)?\s+(?:commit\s+)?([\da-f]{7,64})\b/gi);
  const commits = [...named].map(([, commit = ""]) => commit.toLowerCase());
  const subject = subjectOf(message);
  if (commits.length === 0 && !/\brevert(s|ed|ing)?\b/i.test(subject)) return undefined;
  return { commits, subject: /\brevert:? "(.*)"/i.exec(subject)?.[1] };
}
