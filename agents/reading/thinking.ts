import { blanked, objectSpansIn } from "./json-objects.js";

const TAG = /<(\/?)(?:think|thinking|thought)>|\[(\/?)THINK\]/gi;
const IN_CODE = /(?:^|\n) *\d+\|[^\n]*$|(?:\/\/|\/\*)(?:(?!\*\/)[^\n])*$/;

function isQuoted(text: string, start: number, end: number, thinking: boolean): boolean {
  const before = text.charAt(start - 1);
  if ((before === "`" || before === '"') && text[end] === before) return true;
  return !thinking && IN_CODE.test(text.slice(Math.max(0, start - 200), start));
}

/**
 * A reply without the model's thinking, or `undefined` if the thinking never closes. A lone closing tag ends thinking
 * too, as some chat templates put the opening tag in the prompt. A tag that the reply only quotes is left as text.
 */
export function withoutThinking(text: string): string | undefined {
  if (text.search(TAG) < 0) return text.trim();
  const objects = objectSpansIn(text).filter(({ value, start, end }) => value && !hasTagLine(text.slice(start, end)));
  let kept = "";
  let from = 0;
  let thinking = false;
  for (const match of blanked(text, objects, " ").matchAll(TAG)) {
    const end = match.index + match[0].length;
    if (isQuoted(text, match.index, end, thinking)) continue;
    const closes = Boolean(match[1] || match[2]);
    if (!thinking) kept = closes ? "" : kept + text.slice(from, match.index);
    thinking = !closes;
    from = end;
  }
  return thinking ? undefined : (kept + text.slice(from)).trim();
}

/** A draft that the thinking leaves open can seem to run on into the answer, across the real closing tag. */
function hasTagLine(object: string): boolean {
  return /\n<\/think>|<\/think>\s{0,8}(?:```\w{0,8}\s{1,8})?\{\s{0,8}"/i.test(object);
}
