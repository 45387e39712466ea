import { asSeen } from "./characters.js";

/** What is asked: whether code is vulnerable, or some other question whose answer is yes or no. */
export type Question = "verdict" | "yes-no";

/** What an answer's words say. `unsure` is an answer that commits to neither side. */
export type Stance = "yes" | "no" | "unsure";

const BAD = "vulnerable|unsafe|insecure";
const GOOD = "benign|safe|secure|invulnerable";
const YES_NO = /^(?:(yes|true)|no|false)\b/;
const VERDICT = new RegExp(
  `^(?:(?:the|this) (?:code|function) is )?(?:(${BAD})|${GOOD}|no[tn][ -]?vulnerable|` +
    "no vulnerabilit(?:y|ies)(?: found| detected)?)\\b",
);
const UNSURE = /^(?:unknown|unsure|unclear|uncertain|undecided|undetermined|inconclusive|maybe|possibly|not sure)\b/;
const ECHO = new RegExp(`^ ?(?:[|/]|,? ?or) ?(?:yes|no|not|non|true|false|${BAD}|${GOOD})\\b`);
const ENDS_THE_WORD = /^ ?(?:$|[.,;:!?(—–]|- )/;
const GIVES_A_REASON = /^ (?:because|since|due to|to|as)\b/;
const HEDGE = /^\W*(?:if|only|assuming|provided|or|not really|maybe|probably)\b|^ ?\?|^\W*(?:but|however|yet)\b/;
const RESERVATION = /\b(?:but|however|although|though|unless|except|otherwise|as long as)\b/;
const JUDGEMENT = new RegExp(`\\b(?:(${BAD})|${GOOD})\\b`, "g");

/** As in "Yes, the code is safe", where the first word answers some other question. */
function contradicts(sentence: string, yes: boolean): boolean {
  return [...sentence.matchAll(JUDGEMENT)].some((match) => {
    const negated = /(?:\b(?:not|non|never|no)|n['’]?t)\b[^,;]*$/.test(sentence.slice(0, match.index));
    return (Boolean(match[1]) !== negated) !== yes;
  });
}

/**
 * Reads the words that stand where an answer belongs: in a tag, after a label, in a JSON field. They must start with
 * the answer itself. Prose ("No check is made") and an echo of the format ("yes | no") give `undefined`.
 */
export function stanceOf(value: unknown, question: Question): Stance | undefined {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "string") return undefined;
  const words = asSeen(value.slice(0, 400))
    .toLowerCase()
    .replace(/\\(?:boxed|text(?:bf)?)|<\/?(?:b|u|i|em|strong)>|[*`"'“”[\]{}<>$\\]|\p{Extended_Pictographic}/gu, "")
    .replace(/[\s_]+/g, " ")
    .trim();
  if (UNSURE.test(words)) return "unsure";
  const verdict = question === "verdict" ? VERDICT.exec(words) : null;
  const match = verdict ?? YES_NO.exec(words);
  if (!match) return undefined;
  const rest = words.slice(match[0].length);
  if (ECHO.test(rest)) return undefined;
  if (HEDGE.test(rest)) return "unsure";
  if (!ENDS_THE_WORD.test(rest) && !(verdict && GIVES_A_REASON.test(rest))) return undefined;
  const yes = Boolean(match[1]);
  const sentence = rest.split(/[.!](?: |$)/, 1)[0] ?? "";
  // "Vulnerable: n is checked but too late" gives a reason; "no, but..." takes the answer back.
  if (RESERVATION.test(sentence) && !(verdict && yes)) return "unsure";
  if (question === "verdict" && contradicts(sentence, yes)) return "unsure";
  return yes ? "yes" : "no";
}
