import { behavioursOfCall, CALL_BEHAVIOURS } from "./behaviour-calls.js";

/** Behaviours that a single word shows, called or not. */
const WORDS = {
  allocate: "new",
  free: "delete",
  loop: "for while",
  "jump-to-cleanup": "goto",
  switch: "switch",
  "null-pointer": "NULL nullptr",
  unsigned: "unsigned size_t uint8_t uint16_t uint32_t uint64_t u8 u16 u32 u64",
  float: "float double",
  sizeof: "sizeof offsetof _Alignof alignof _Generic",
  "pointer-integer": "intptr_t uintptr_t",
  "wide-string": "wchar_t",
  errno: "errno perror",
  "end-of-file": "EOF WEOF",
  volatile: "volatile",
  restrict: "restrict __restrict",
  extern: "extern",
  atomic: "_Atomic atomic_int atomic_bool",
  attribute: "__attribute__ reproducible unsequenced",
  "read-environment": "envp environ",
  macro: "define undef",
} as const;

/** Behaviours that an operator shows, given the tokens around it. */
const SHAPES = [
  "index",
  "dereference",
  "step-pointer",
  "add",
  "multiply",
  "divide",
  "shift",
  "mask",
  "cast",
  "cast-pointer",
  "local-array",
  "variable-array",
  "flexible-array",
  "bit-field",
  "uninitialised",
  "take-address",
  "assign-in-condition",
  "point-at-literal",
  "secret",
] as const;

export type Behaviour = (typeof CALL_BEHAVIOURS)[number] | keyof typeof WORDS | (typeof SHAPES)[number];

/** Everything that `behavioursOf` can report. */
export const BEHAVIOURS = [...new Set([...CALL_BEHAVIOURS, ...Object.keys(WORDS), ...SHAPES])] as Behaviour[];

const BY_WORD = new Map(
  Object.entries(WORDS).flatMap(([behaviour, words]) =>
    words.split(" ").map((word) => [word, behaviour as Behaviour] as const),
  ),
);

// An unclosed comment or literal still matches, so no stretch of text is scanned twice.
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const LITERAL = String.raw`"(?:[^"\\\n]+|\\[^]){0,4096}"?|'(?:[^'\\\n]|\\.){1,8}'`;
const COMMENT_OR_LITERAL = new RegExp(`${COMMENT}|${LITERAL}`, "g");
const TOKEN = new RegExp(String.raw`${COMMENT}|${LITERAL}|\w+|->|\+\+|--|&&|\|\||<<|>>|[-+*/%=!<>]=|\S`, "g");
const TYPE = /^(?:void|char|short|int|long|float|double|unsigned|signed|bool|[us]\d\d?|\w+_t)$/;
const KEYWORD = /^(?:return|else|case|goto|if|while|for|switch|do|const|sizeof)$/;
const SECRET = /passw|secret|credential/i;

function isComment(token: string): boolean {
  return token[0] === "/" && (token[1] === "/" || token[1] === "*");
}

/** The code with a space for each comment. Comment marks inside literals are left alone. */
export function withoutComments(code: string): string {
  return code.replace(COMMENT_OR_LITERAL, (match) => (isComment(match) ? " " : match));
}

/** As `/^\w/`, which is too slow to run on every token of a knowledge base. */
function isWord(token: string): boolean {
  const code = token.charCodeAt(0);
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;
}

function isName(token: string): boolean {
  return /^[A-Za-z_]/.test(token) && !KEYWORD.test(token);
}

/** Whether an operator after this token has a left operand. */
function endsValue(token: string): boolean {
  return token === ")" || token === "]" || (isWord(token) && !KEYWORD.test(token) && !TYPE.test(token));
}

/** What the operator at offset 0 does. `at` gives the token at an offset, or "" beyond the ends. */
function shapeAt(at: (offset: number) => string): Behaviour | undefined {
  const before = at(-1);
  const after = at(1);
  switch (at(0)) {
    case "[":
      if (after === "]" || (after === "1" && at(3) === ";" && at(4) === "}" && TYPE.test(at(-2)))) {
        return at(2) === ";" || after === "1" ? "flexible-array" : undefined;
      }
      if (!TYPE.test(at(-2))) return "index";
      return /^[a-z]/.test(after) && after !== "sizeof" ? "variable-array" : "local-array";
    case "->":
      return "dereference";
    case "*":
      if (after === ")") return at(2) === "(" || isName(at(2)) || at(2) === "&" ? "cast-pointer" : undefined;
      if (TYPE.test(before) || before === "const" || before === "*" || at(-2) === "struct") return undefined;
      if (!endsValue(before)) return after === "(" || at(2) === "++" ? "step-pointer" : "dereference";
      // A name that opens a statement or a parameter is a type, and the star declares a pointer.
      return /^(?:[;{}]|const|static|)$/.test(at(-2)) || (at(-2) === "," && /^[A-Z]/.test(before))
        ? undefined
        : "multiply";
    case "*=":
      return "multiply";
    case "+":
    case "-":
    case "+=":
    case "-=":
      return endsValue(before) ? "add" : undefined;
    case "/":
    case "%":
    case "/=":
    case "%=":
      return /^\d/.test(after) || after === "sizeof" || at(2) === "." ? undefined : "divide";
    case "<<":
    case ">>":
      return after.startsWith('"') || before.startsWith('"') ? undefined : "shift";
    case "&":
      return endsValue(before) ? "mask" : "take-address";
    case "|":
      return "mask";
    case ")":
      return TYPE.test(before) && at(-3) !== "sizeof" && (isName(after) || after === "(") ? "cast" : undefined;
    case ":":
      return TYPE.test(at(-2)) && /^\d/.test(after) ? "bit-field" : undefined;
    case ";":
      return isName(before) && TYPE.test(at(at(-2) === "*" ? -3 : -2)) ? "uninitialised" : undefined;
    case "=":
      if (at(-2) === "(" && (at(-3) === "if" || at(-3) === "while")) return "assign-in-condition";
      if (!after.startsWith('"')) return undefined;
      if (SECRET.test(before === "]" ? at(-3) : before)) return "secret";
      return at(-2) === "*" && at(-4) !== "const" ? "point-at-literal" : undefined;
    default:
      return undefined;
  }
}

/**
 * What C or C++ code does, and how many times. It reads tokens, not a syntax tree, so it takes fragments and runs in
 * linear time, but may mistake a declaration for an expression. Comments and the text of literals don't count.
 */
export function behavioursOf(code: string): Map<Behaviour, number> {
  const tokens = (code.match(TOKEN) ?? []).filter((token) => !isComment(token));
  const counts = new Map<Behaviour, number>();
  const count = (behaviour: Behaviour | undefined): void => {
    if (behaviour) counts.set(behaviour, (counts.get(behaviour) ?? 0) + 1);
  };
  let position = 0;
  const at = (offset: number): string => tokens[position + offset] ?? "";
  for (; position < tokens.length; position++) {
    const token = at(0);
    if (!isWord(token)) count(shapeAt(at));
    else if (BY_WORD.has(token)) count(BY_WORD.get(token));
    else if (at(1) === "(") for (const behaviour of behavioursOfCall(token)) count(behaviour);
  }
  return counts;
}
