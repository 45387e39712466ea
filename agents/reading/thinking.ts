import { blanked, matchesAt, objectSpansIn } from "./json-objects.js";

/** How one family of models marks its thinking. Both patterns are sticky. */
interface Marks {
  readonly opens: RegExp;
  readonly closes: RegExp;
  /** Set where the closing mark has other uses, so that it counts only after the opening one. */
  readonly paired?: boolean;
}

const FAMILIES: readonly Marks[] = [
  // DeepSeek, Qwen, GLM, Phi, Seed, Magistral, Kimi and others, with their own brackets or prefix.
  {
    opens: /<\|?(?:\w{1,12}[:_])?(?:think|thinking|thoughts?)(?<!of_thought|end_thinking)\|?>|\[THINK\]|◁think▷/iy,
    closes:
      /<(?:\|?\/)(?:\w{1,12}[:_])?(?:think|thinking|thoughts?)\|?>|\[\/THINK\]|◁\/think▷|<\|(?:end_thinking|content)\|>/iy,
  },
  { opens: /<(?:reasoning|scratchpad)>/iy, closes: /<\/(?:reasoning|scratchpad)>/iy },
  { opens: /<\|begin_of_thought\|>/y, closes: /<\|end_of_thought\|>/y },
  { opens: /<\|inner_prefix\|>/y, closes: /<\|inner_suffix\|>/y },
  // Gemma
  { opens: /<\|channel>(?:thought)?|<unused94>/y, closes: /<\/?channel\|>|<unused95>/y },
  // gpt-oss, whole or as bare words where the server has stripped its special tokens.
  { opens: /<\|channel\|>analysis/y, closes: /<\|end\|>|<\|channel\|>final/y, paired: true },
  { opens: /^analysis(?=\s[\s\S]*assistant\sfinal)/y, closes: /assistant\sfinal/y, paired: true },
  { opens: /^analysis(?=[A-Z{"`*])|assistantanalysis/y, closes: /assistantfinal|<\|channel\|>final/y },
  // Granite, Apriel, and Ollama's command.
  {
    opens: /^Here(?: is|'s) my thought process:(?=[\s\S]*my response:)/y,
    closes: /Here(?: is|'s) my response:/y,
    paired: true,
  },
  { opens: /^Here are my reasoning steps:(?=[\s\S]*\[BEGIN FINAL)/y, closes: /\[BEGIN FINAL RESPONSE\]/y },
  { opens: /^Thinking\.\.\.(?=[\s\S]*done thinking)/y, closes: /\.\.\.done thinking\./y },
];

const CLOSING = FAMILIES.map(({ closes }) => closes.source).join("|");
const MARK = new RegExp(`${FAMILIES.map(({ opens }) => opens.source).join("|")}|${CLOSING}`, "gi");
const NEW_OBJECT = /(?:<\|\w{1,20}\|>|json|assistant|final|[\s`]){0,16}\{\s{0,8}"/;
/** A draft that the thinking leaves open can seem to run on into the answer, across the real closing mark. */
const RUNS_ON = new RegExp(`\\n(?:${CLOSING})|(?:${CLOSING})${NEW_OBJECT.source}`, "i");
const IN_CODE = /(?:^|\n) *\d+\|[^\n]*$|(?:\/\/|\/\*)(?:(?!\*\/)[^\n])*$/;
/** The special tokens that stand around an answer. */
const LEADING = /^(?:\s{0,8}(?:<\|constrain\|> ?\w{0,8}|<\|\w{1,24}\|>)){1,4}/;
const TRAILING = /(?:(?:<\|\w{1,24}\|>|<end_of_turn>|<turn\|>|\[END FINAL RESPONSE\])\s{0,8}){1,4}$/;
/** All that is left of Gemma's and Gemini's marks once they are stripped. Nothing shows where the thinking ends. */
const BARE_THOUGHT = /^thought(?=\r?\n|[A-Z{`])/;
const LONGEST_ANSWER_LINE = 60;

function isQuoted(text: string, start: number, end: number, thinking: boolean): boolean {
  const before = text.charAt(start - 1);
  if (/[`"']/.test(before) && text[end] === before) return true;
  return !thinking && IN_CODE.test(text.slice(Math.max(0, start - 200), start));
}

function withoutMarked(text: string): string | undefined {
  if (text.search(MARK) < 0) return text;
  const objects = objectSpansIn(text).filter(({ value, start, end }) => value && !RUNS_ON.test(text.slice(start, end)));
  let kept = "";
  let from = 0;
  let open: Marks | undefined;
  for (const { index, 0: mark } of blanked(text, objects, " ").matchAll(MARK)) {
    if (isQuoted(text, index, index + mark.length, open !== undefined)) continue;
    if (open) {
      if (!matchesAt(open.closes, text, index)) continue;
      open = undefined;
    } else if (FAMILIES.some(({ closes, paired }) => !paired && matchesAt(closes, text, index))) kept = "";
    else {
      open = FAMILIES.find(({ opens }) => matchesAt(opens, text, index));
      if (!open) continue;
      kept += text.slice(from, index);
    }
    from = index + mark.length;
  }
  return open ? undefined : kept + text.slice(from);
}

/** The JSON object or the short line that ends a text. */
function ending(text: string): string | undefined {
  const last = objectSpansIn(text).at(-1);
  if (last && /^[\s`]*$/.test(text.slice(last.end))) return text.slice(last.start, last.end);
  const start = text.lastIndexOf("\n") + 1;
  return start >= (last?.end ?? 1) && text.length - start <= LONGEST_ANSWER_LINE ? text.slice(start) : undefined;
}

/**
 * A reply without the model's thinking, or `undefined` if the thinking never closes. A lone closing mark ends thinking
 * too, as some chat templates put the opening one in the prompt. A mark that the reply only quotes is left as text.
 */
export function withoutThinking(text: string): string | undefined {
  const spoken = withoutMarked(text.trim())?.replace(LEADING, "").replace(TRAILING, "").trim();
  return spoken && BARE_THOUGHT.test(spoken) ? ending(spoken) : spoken;
}
