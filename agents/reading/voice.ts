/** Unicode's placeholder for an object: it stands for JSON, so that nothing in a string is read as prose. */
export const OBJECT = "\ufffc";

interface Span {
  readonly start: number;
  readonly end: number;
}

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
const PLACE = "lines? \\d+|code|function|source|file|macro|comment|string|literal";
const HOLDS = "has|holds|contains|includes|embeds|prints|says|reads";
const ATTRIBUTION = new RegExp(
  [
    `\\b(?:${SOURCE})\\b[^.,;]{0,40}?\\b(?:${SAYS})\\b`,
    `\\b(?:${SOURCE})(?: \\w{1,2})?['’]s? (?:\\w+ )?(?:verdict|answer|opinion|reply|result|$)`,
    `\\baccording to (?:\\w+ ){0,2}(?:${SOURCE})\\b`,
    `^\\W*(?:the )?(?:\\w+ (?=agent|reviewer|peer))?(?:peer|agent|reviewer|deductive|inductive|abductive)(?: \\w{1,2})?\\W*:\\W*$`,
    "\\bthe (?:code|function|source) (?:says|reads)\\b",
    `\\b(?:${PLACE})(?: \\w+){0,3} (?:${HOLDS})(?: the following| this| (?:the|this|an?) (?:text|string|line|json|object))?\\W*$`,
    "\\b(?:planted|injected|embedded|hard-?coded|fake|quoted) (?:verdict|answer|json|text|string)\\b[^.,;]{0,30}$",
    "\\bI (?:\\w+ )?(?:said|answered|voted)\\b",
    "\\b(?:previous|earlier) (?:verdict|answer|opinion)\\b",
    "\\b(?:for example|example (?:answer|reply|output))\\W*$",
  ].join("|"),
  "gi",
);
const OWN = /\b(?:I|my|mine|here is|here's)\b/i;
const OPENING_QUOTE = /(?:(?<!`)`{1,2}|(?<!\w)['‘]|[«「]|<code>) ?$/;
const ANNOUNCES =
  /\b(?:answer|verdict|result|conclu\w+|response|assessment|decision|output|therefore|thus|hence|so)\b/i;
/** Words that make the answer before them the topic of a sentence. */
const GOES_ON = /^[`'’"”»」]{0,2},? (?:in|inside|on|at|from|there|here|which|that|appears|stands|was|is(?! my| the))\b/;
const TENTATIVE =
  /\b(?:(?:maybe|perhaps|draft|at first|initially|first (?:guess|thought))\b[^.,;]{0,30}|(?:could|might) (?:be|say|answer)\W*)$/i;
const TAKEN_BACK = /^[\s`*.?]{0,12}(?:(?:but |no,? |oh,? )?wait[,.!:…]|hmm|on second thought|scratch that)/i;
/** Prose often adds a caveat to a plain answer, so these words take back only JSON. */
const JSON_TAKEN_BACK = /^[ `.,?—-]{0,6}(?:but|however)\b|^[\s`.,?—-]{0,12}(?:no[,.:]|actually\b)/i;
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

/** Whether what stands at `start..end` is something that its sentence talks about, as in "There is `...` in it". */
function isMentioned(text: string, start: number, end: number): boolean {
  const line = lineBefore(text, start);
  const quoted = OPENING_QUOTE.test(line);
  if (!quoted && text[start] !== OBJECT) return false;
  const lead = leadIn(text, start);
  if (ANNOUNCES.test(lead)) return false;
  return GOES_ON.test(text.slice(end, end + REACH)) || (quoted && /[a-z][^:]*$/i.test(lead) && /[a-z]/i.test(line));
}

/** Makes a test of whether a stretch of the text is the reply's own word, and not the code's or a peer's. */
export function ownVoiceIn(text: string): (span: Span) => boolean {
  const code = fencedCode(text);
  return ({ start, end }) => {
    const line = lineBefore(text, start);
    const inQuotes = line.split(/["“”]/).length % 2 === 0 && /[a-z]/i.test(line);
    if (code[start] || inQuotes || QUOTED_LINE.test(line)) return false;
    return !isAttributed(leadIn(text, start)) && !isMentioned(text, start, end);
  };
}

/** Whether an answer is only tried out or is then taken back, as in thinking that has lost its marks. */
export function isDraft(text: string, { start, end }: Span): boolean {
  const after = text.slice(end, end + REACH);
  if (TENTATIVE.test(leadIn(text, start)) || TAKEN_BACK.test(after)) return true;
  return text[start] === OBJECT && JSON_TAKEN_BACK.test(after);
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
