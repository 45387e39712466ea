// What a reader must know before trusting a run. Of a failure it says only what `core/public-failure.ts` allows.
import type { Failure } from "../../core/errors.js";
import { failureKindText } from "../../core/public-failure.js";
import { hintSetting, UNFINISHED } from "../eval/about.js";
import { hintNote } from "../eval/score/notes.js";
import { count, number } from "../io/wording.js";
import { type LoggedReview, notRun, type Run, type StoredRun } from "../run/log/run.js";
import type { Warning } from "./data.js";

const KILLED = "The run was killed, or was still going when this page was written. Go on with --resume.";

export const EDITED = "An agent's opinion was replaced, so the decisions are not the models' alone.";

/** Whether a fork replaced an opinion. */
export function isEdited({ manifest }: Run): boolean {
  return (manifest.edits ?? []).length > 0;
}

/** The kinds of failure among a review's calls. A call that the run held back is no failure. */
export function failuresOf({ turns, steps }: Pick<LoggedReview, "turns" | "steps">): string[] {
  const reasons = [...turns, ...steps].flatMap(({ failure }) => failure?.reason ?? []);
  return [...new Set(reasons)].filter((reason) => !UNFINISHED.includes(reason));
}

/** Is given each review of a run, and then gives the run's warnings. */
export class WarningTally {
  /** By the reason why the run didn't decide them. */
  readonly #undecided = new Map<string, { debates: number; why: string }>();
  /** By the kind of failure. */
  readonly #failed = new Map<string, { debates: number; unknown: number }>();
  #debates = 0;
  #edited = 0;

  constructor(private readonly run: StoredRun) {}

  add(review: LoggedReview): void {
    this.#debates++;
    if (review.turns.some(({ edited }) => edited)) this.#edited++;
    const { verdict, basis } = review.decision;
    const stop = verdict === "unknown" ? this.#stopOf(review) : undefined;
    if (stop) {
      const { debates = 0, why = stop.why } = this.#undecided.get(stop.reason) ?? {};
      this.#undecided.set(stop.reason, { debates: debates + 1, why });
    }
    const reasons = failuresOf(review);
    // A graph may give up with no failed turn, as when a threshold finds no risk.
    if (verdict === "unknown" && !stop && reasons.length === 0) reasons.push(basis);
    for (const reason of reasons) {
      const { debates = 0, unknown = 0 } = this.#failed.get(reason) ?? {};
      this.#failed.set(reason, { debates: debates + 1, unknown: unknown + Number(verdict === "unknown") });
    }
  }

  /** Why the run stopped before it decided this review, if it did. */
  #stopOf({ subject, repeat, decision, turns }: LoggedReview): { reason: string; why: string } | undefined {
    const { basis: reason, explanation } = decision;
    if (explanation === notRun().explanation) return { reason: "killed", why: KILLED };
    if (UNFINISHED.includes(reason)) {
      // A turn's message lacks the agent's name, with which the decision's begins.
      const failure: Failure | undefined = turns.find((turn) => turn.failure?.reason === reason)?.failure;
      return {
        reason,
        why: `${reason === "budget" ? "Its budget stopped it: " : ""}${failure?.message ?? explanation}`,
      };
    }
    if (!this.run.log.decision(subject.id, repeat)?.skipped) return undefined;
    return { reason, why: `The run stopped on a failure that later calls would share. ${failureKindText(reason)}` };
  }

  #unfinished(): Warning | undefined {
    const stops = [...this.#undecided.values()];
    if (stops.length === 0) return undefined;
    const left = stops.reduce((sum, { debates }) => sum + debates, 0);
    return {
      kind: "unfinished",
      title: `This run is unfinished: ${count(left, "debate")} of ${number(this.#debates)} still to be decided.`,
      details: stops.map(({ debates, why }) => (stops.length > 1 ? `${count(debates, "debate")}: ${why}` : why)),
    };
  }

  #failures(): Warning | undefined {
    if (this.#failed.size === 0) return undefined;
    const kinds = Array.from(this.#failed, ([reason, { debates, unknown }]) => {
      const left = unknown === 0 ? "decided all the same" : `${number(unknown)} with no verdict`;
      return `${count(debates, "debate")}, ${unknown === debates ? "left with no verdict" : left}: ${failureKindText(reason)}`;
    });
    return {
      kind: "failed",
      title: "This run had failed calls.",
      details: [...kinds, "The run's log has the details."],
    };
  }

  warnings(): Warning[] {
    const hint = hintSetting(this.run);
    const isUnnamed = this.run.manifest.roles.some(({ named }) => named === false);
    const marked =
      this.#edited > 0 ? `It is marked in ${count(this.#edited, "debate")}.` : "No debate reached that opinion.";
    const warnings: (Warning | false | undefined)[] = [
      this.#unfinished(),
      this.#failures(),
      isUnnamed && {
        kind: "unnamed",
        title: "No model was named, so this run clears no code.",
        details: ["The embedded default answered, and it is too small for that. Name a model with --model."],
      },
      (this.#edited > 0 || isEdited(this.run)) && {
        kind: "edited",
        title: "This run was edited.",
        details: [`${EDITED} ${marked}`],
      },
      hint !== undefined && { kind: "hinted", title: hintNote(hint), details: [] },
    ];
    return warnings.filter((warning) => !!warning);
  }
}
