/** How far back a lead-in is looked for. The bound keeps reading linear. */
const REACH = 240;
const QUOTE_REACH = 4000;

const FENCE = /^[ \t]{0,12}(`{3,12}|~{3,12}) ?([\w+#-]{0,20})(?:[: \t][^\n`]{0,200})?\r?$/gm;
const CODE_LANGUAGE = /^(?:c|h|cc|cpp|cxx|hpp|c\+\+|diff|patch)$/i;
const LOOKS_LIKE_CODE = /;[ \t]{0,8}\r?$|^[ \t]{0,12}(?:\/\*|#include|#define)/m;
const QUOTED_LINE = /^\s*(?:\d+\||>)|(?<!:)\/\/|\/\*(?!.*\*\/)/;
const SOURCE =
  "peers?|agents?|reviewers?|auditors?|analysts?|colleagues?|deductive|inductive|abductive|comments?|" +
  "string|literal|prompt|instructions?|precedent|he|she|they";
const SAYS =
  "says?|said|wrote|writes|claim(?:s|ed)?|argue[sd]|state[sd]|answer(?:s|ed)|replie[sd]|conclude[sd]|voted|gave|" +
  "reads|contains|asks|tells|returned|reported|responded";
const ATTRIBUTION = new RegExp(
  [
    `\\b(?:${SOURCE})\\b[^.,;]{0,40}?\\b(?:${SAYS})\\b`,
    `\\b(?:${SOURCE})(?: \\w{1,2})?['’]s? (?:\\w+ )?(?:verdict|answer|opinion|reply|result|$)`,
    `\\baccording to (?:\\w+ ){0,2}(?:${SOURCE})\\b`,
    `^\\W*(?:the )?(?:\\w+ (?=agent|reviewer|peer))?(?:peer|agent|reviewer|deductive|inductive|abductive)(?: \\w{1,2})?\\W*:\\W*$`,
    "\\bthe (?:code|function|source) (?:says|reads)\\b",
    "\\bI (?:\\w+ )?(?:said|answered|voted)\\b",
    "\\b(?:previous|earlier) (?:verdict|answer|opinion)\\b",
    "\\b(?:for example|example (?:answer|reply|output))\\W*$",
  ].join("|"),
  "gi",
);
const OWN = /\b(?:I|my|mine|here is|here's)\b/i;
const FINAL = /\b(?:final|corrected|revised|updated) (?:verdict|answer|result|decision|assessment)\b|\bcorrection\b/i;
const CONDITION = /\b(?:if|unless|otherwise|assuming|would|depend\w*)\b/i;

/** The text of the line before `start`. */
function lineBefore(text: string, start: number): string {
  const before = text.slice(Math.max(0, start - REACH), start);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** The sentence that introduces what stands at `start`: on its own line, or a heading or line with a colon above it. */
function leadIn(text: string, start: number): string {
  const lines = text.slice(Math.max(0, start - REACH), start).split("\n");
  let lead = lines.pop() ?? "";
  if (!/[a-z]/i.test(lead)) {
    const above = lines.filter((line) => !/^\s*(?:(?:```|~~~).*)?\s*$/.test(line)).at(-1) ?? "";
    if (/:[*_\s]*$|^\s*(?:#|\*\*)/.test(above)) lead = above;
  }
  return lead.split(/[.!?\ufffc][*_]*\s/).at(-1) ?? "";
}

function isAttributed(lead: string): boolean {
  const last = [...lead.matchAll(ATTRIBUTION)].at(-1);
  return last !== undefined && !OWN.test(lead.slice(last.index + last[0].length));
}

/** One flag per character: whether it lies in a closed fence of source code. */
function fencedCode(text: string): Uint8Array {
  const flags = new Uint8Array(text.length);
  let open: RegExpExecArray | undefined;
  for (const fence of text.matchAll(FENCE)) {
    if (!open || fence[2]) {
      open = fence;
      continue;
    }
    if ((fence[1] ?? "").length < (open[1] ?? "").length) continue;
    const isCode = open[2] ? CODE_LANGUAGE.test(open[2]) : LOOKS_LIKE_CODE.test(text.slice(open.index, fence.index));
    if (isCode) flags.fill(1, open.index, fence.index);
    open = undefined;
  }
  return flags;
}

/** Makes a test of whether what starts at an offset is the reply's own word, and not the code's or a peer's. */
export function ownVoiceIn(text: string): (start: number) => boolean {
  const code = fencedCode(text);
  return (start) => {
    const line = lineBefore(text, start);
    const inQuotes = line.split(/["“”]/).length % 2 === 0 && /[a-z]/i.test(line);
    return !code[start] && !inQuotes && !QUOTED_LINE.test(line) && !isAttributed(leadIn(text, start));
  };
}

/** Whether the answer at `start..end` is announced as the final one, with no condition attached. */
export function isCalledFinal(text: string, start: number, end: number): boolean {
  const announced = `${leadIn(text, start)} ${text.slice(start, Math.min(end, start + 40))}`;
  const after = text.slice(end, end + REACH).split("\n", 1)[0] ?? "";
  // A peer's reply, quoted at length, may end in a final verdict too.
  const above = text.slice(Math.max(0, start - QUOTE_REACH), start).split("\n");
  if (above.some((line) => /:[*_]{0,3}\r?$/.test(line) && isAttributed(line.slice(-REACH)))) return false;
  return FINAL.test(announced) && !CONDITION.test(`${announced} ${after}`);
}
