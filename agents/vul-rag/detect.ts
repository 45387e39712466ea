import { CallError } from "../../core/errors.js";
import type { Pair } from "../../knowledge-bases/entries.js";
import type { KnowledgeBase } from "../../knowledge-bases/knowledge-base.js";
import { createLessonBase, type LessonItem, type LessonSearch } from "../../knowledge-bases/vul-rag.js";
import type { Inquiry } from "../inquiry.js";
import type { Briefing, Resources, Strategy } from "../strategies.js";
import { describeFunction } from "./describe.js";
import { askCause, askFix, lessonReference } from "./questions.js";

export interface Variant {
  readonly search: LessonSearch;
  /** How many lessons are tried, unless the agent sets `top`. */
  readonly tried: number;
  /** A fix that is present ends the detection as benign, with or without its cause. */
  readonly fixAcquits: boolean;
  /** Only the lessons of the hinted weakness are searched. */
  readonly hinted: boolean;
}

/** As the paper describes it. */
export const PAPER: Variant = {
  search: { k1: 1.2, b: 0.75, words: "lemmas", candidates: 10, onePerCve: false, fusion: "reciprocal-ranks" },
  tried: 10,
  fixAcquits: false,
  hinted: false,
};

/** As its authors ran it for their published results. */
export const RELEASED: Variant = {
  search: { k1: 1.5, b: 0.75, words: "lower-case", candidates: 20, onePerCve: true, fusion: "rank-sum" },
  tried: 3,
  fixAcquits: true,
  hinted: true,
};

type Detection = Required<Omit<Briefing, "shed">>;

async function tryLessons(
  inquiry: Inquiry,
  items: readonly LessonItem[],
  { fixAcquits }: Variant,
  shed: string[],
): Promise<Detection> {
  const cleared: string[] = [];
  for (const [index, item] of items.entries()) {
    const { id, cwe, lesson } = item;
    const cause = await askCause(inquiry, lesson, () => shed.push(`detail:${id}`));
    // Without the cause, all that a fix can do is to keep later lessons from being tried.
    const fixMatters = cause.yes || (fixAcquits && index < items.length - 1);
    const fix = fixMatters ? await askFix(inquiry, lesson) : undefined;
    const references = [item, ...items.slice(0, index)].map(lessonReference);
    if (cause.yes && fix && !fix.yes) {
      const explanation = `It has the cause of ${id}. ${cause.explanation}\n\nIt lacks the fix. ${fix.explanation}`;
      const lines = [...new Set([...cause.lines, ...fix.lines])];
      return { references, answer: { verdict: "vulnerable", explanation, cwe, lines, cites: [id] } };
    }
    if (fix?.yes) {
      const explanation = `It has the fix of ${id}. ${fix.explanation}`;
      if (fixAcquits) return { references, answer: { verdict: "benign", explanation, lines: fix.lines, cites: [id] } };
      cleared.push(explanation);
    }
  }
  const ids = items.map(({ id }) => id);
  const explanation = [`No lesson has its cause here without its fix. Tried: ${ids.join(", ")}.`, ...cleared].join(
    "\n\n",
  );
  return { references: items.map(lessonReference), answer: { verdict: "benign", explanation, cites: ids } };
}

/** Vul-RAG's detection: describe the function, search for lessons, and try them in order. */
export function createVulRag(variant: Variant): Strategy {
  const bases = new WeakMap<KnowledgeBase<Pair>, ReturnType<typeof createLessonBase>>();

  return async (inquiry: Inquiry, { pairs, top = variant.tried, warn }: Resources): Promise<Briefing> => {
    const base = bases.get(pairs) ?? createLessonBase(pairs, variant.search);
    bases.set(pairs, base);
    const query = { code: inquiry.subject.code, ...(await describeFunction(inquiry)) };
    const cwe = variant.hinted ? inquiry.hint?.cwe : undefined;
    const ofWeakness = cwe ? await inquiry.search(base, { ...query, cwe }, top) : [];
    const items = ofWeakness.length > 0 ? ofWeakness : await inquiry.search(base, query, top);
    // With nothing to compare it with, the function has not been looked at.
    if (items.length === 0) throw new CallError("failed", "every lesson is left out for this function");
    // Whether a lesson fits the function says nothing of an alert's claim, so the agent is asked that itself.
    if (inquiry.subject.question?.kind === "alert") return { references: items.map(lessonReference) };
    const shed: string[] = [];
    const { references, answer } = await tryLessons(inquiry, items, variant, shed);
    if (!variant.hinted || ofWeakness.length > 0) return { references, answer, shed };
    const note = `Vul-RAG searched all its knowledge, as ${cwe ? `it has no lesson of ${cwe} to use` : "no hint names a CWE"}.`;
    warn(note);
    return { references, shed, answer: { ...answer, explanation: `${answer.explanation}\n\n${note}` } };
  };
}
