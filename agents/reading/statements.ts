import { isRecord } from "../../core/json.js";
import type { ObjectSpan } from "./json-objects.js";
import { type Question, type Stance, stanceOf } from "./wording.js";

/** A place where a reply gives an answer, in its own voice or not. */
export interface Statement {
  readonly start: number;
  readonly end: number;
  readonly stance: Stance;
  /** The members of a JSON answer, by `fieldName`. */
  readonly fields?: ReadonlyMap<string, unknown>;
  /** Set where the form is also used for other things, so that it counts only if nothing plainer does. */
  readonly weak?: boolean;
  /** Set where the answer's words go on into a reason, which belongs to the explanation. */
  readonly givesReason?: boolean;
}

/** For each question, the keys that hold its answer. The first group that is present counts. */
const ANSWER_KEYS: Readonly<Record<Question, readonly (readonly string[])[]>> = {
  verdict: [["finalverdict"], ["verdict"], ["vulnerable", "isvulnerable"], ["finalanswer", "answer", "result"]],
  "yes-no": [["finalanswer"], ["answer"], ["result", "verdict"]],
};
const WRAPPERS = ["answer", "result", "response", "output", "opinion", "analysis"];

const TAG =
  /(?:<|&lt;|\[) ?(?:res[ult]{2,4}s?|verdict|(?:final[_ ])?answer) ?\\?(?:>|&gt;|\])\s{0,20}((?:<\/?(?:b|strong)>|(?!&lt;|\[\/)[^<\n]){1,200})(\s{0,20}\\?(?:<|&lt;|\[)[\\/ ]{0,3}(?:res[ult]{2,4}s?|verdict|(?:final[_ ])?answer) ?\\?(?:>|&gt;|\])?)?/gi;
/** It opens with the first letters of all that can follow, which spares the look-behind at most places. */
const LABEL =
  /(?=<|my|th|fi|ov|re|up|co|ve|an|as|de)(?<=^[ \t#*_`>+\d.)-]{0,12}|[.!?:][*_]{0,3} {1,2}[*_]{0,3})(?:<\w{1,6}>)?(?:(?:my|the) )?((?:final|overall|revised|updated|corrected) )?(verdict|answer|result|conclusion|assessment|decision)(?:[*_`]{0,3} ?(?:[:=：]|[-–—] |is\b:?)|[*_]{0,3} {0,2}(?=\r?\n))(?:<\/?\w{1,6}>?|[*_\s]|-->){0,24}(?=([^\n]{1,400}))/gim;
const ALTERNATIVE = /^[^\n.]{0,50}(?:\bor\b|[|/])[\s`*"'\\]{0,8}$/i;

function fieldName(key: string): string {
  return key.toLowerCase().replace(/[^a-z]/g, "");
}

function fieldsOf(object: Record<string, unknown>): Map<string, unknown> {
  return new Map(Object.entries(object).map(([key, value]) => [fieldName(key), value]));
}

function jsonStatement({ start, end, value, strings }: ObjectSpan, question: Question): Statement[] {
  if (!value) return [];
  const outer = fieldsOf(value);
  const inner = outer.size === 1 ? WRAPPERS.map((key) => outer.get(key)).find(isRecord) : undefined;
  const fields = inner ? fieldsOf(inner) : outer;
  const keys = ANSWER_KEYS[question]
    .find((group) => group.some((key) => fields.has(key)))
    ?.filter((k) => fields.has(k));
  if (!keys) return [];
  const repeated = strings.filter(([key]) => keys.includes(fieldName(key))).map(([, text]) => text);
  const [stance, ...others] = [...keys.map((key) => fields.get(key)), ...repeated].map((v) => stanceOf(v, question));
  if (!stance) return [];
  return [{ start, end, fields, stance: others.every((other) => other === stance) ? stance : "unsure" }];
}

function taggedStatements(prose: string, question: Question): Statement[] {
  const tags = [...prose.matchAll(TAG)].flatMap((match): Statement[] => {
    const stance = stanceOf(match[1], question);
    const start = match.index - (prose[match.index - 1] === "\\" ? 1 : 0);
    return stance ? [{ start, end: match.index + match[0].length, stance, givesReason: isLong(match[1]) }] : [];
  });
  const offered = (a?: Statement, b?: Statement): boolean =>
    a !== undefined && b !== undefined && a.stance !== b.stance && ALTERNATIVE.test(prose.slice(a.end, b.start));
  return tags.filter((tag, index) => !offered(tags[index - 1], tag) && !offered(tag, tags[index + 1]));
}

function isLong(words = ""): boolean {
  return words.trim().split(/\s+/).length > 2;
}

function labelledStatements(prose: string, question: Question): Statement[] {
  const lastWord = prose.trimEnd().length;
  return [...prose.matchAll(LABEL)].flatMap((match): Statement[] => {
    const [label, final, name = "", words = ""] = match;
    const stance = stanceOf(words, question);
    if (!stance) return [];
    const end = match.index + label.length + words.length;
    const asked = name.toLowerCase() === (question === "verdict" ? "verdict" : "answer");
    const weak = !asked && !(final && /answer|verdict/i.test(name));
    // "Result: no" in the middle of a reply may close one step of the analysis.
    if (weak && !final && match.index > 12 && end < lastWord) return [];
    return [{ start: match.index, end, stance, weak, givesReason: isLong(words) }];
  });
}

/** A first or last line that is the answer and nothing else, and that no question or label above it calls for. */
function bareStatements(prose: string, question: Question): Statement[] {
  const firstEnd = prose.includes("\n") ? prose.indexOf("\n") : prose.length;
  const lastStart = prose.lastIndexOf("\n") + 1;
  const ranges = [{ start: 0, end: firstEnd }];
  if (lastStart > 0 && !/[?:][*_\s]*$/.test(prose.slice(Math.max(0, lastStart - 20), lastStart))) {
    ranges.push({ start: lastStart, end: prose.length });
  }
  return ranges.flatMap(({ start, end }): Statement[] => {
    const line = prose.slice(start, end);
    const alone = line.length < 40 && /^[^a-z#]*(?:boxed\{)?(?:no[tn][ _-])?[a-z]+[^a-z:]*$/i.test(line);
    // The next sentence may take a lone word back.
    const words = `${line.replace(/[.!]/g, "")} — ${prose.slice(end, end + 300)}`;
    const stance = alone ? stanceOf(words, question) : undefined;
    return stance ? [{ start, end, stance, weak: true }] : [];
  });
}

/** Every answer in a reply, in order. `prose` is the reply with its `objects` blanked. */
export function statementsIn(prose: string, objects: readonly ObjectSpan[], question: Question): Statement[] {
  return [
    ...objects.flatMap((object) => jsonStatement(object, question)),
    ...taggedStatements(prose, question),
    ...labelledStatements(prose, question),
    ...bareStatements(prose, question),
  ].sort((a, b) => a.start - b.start);
}
