import type { ChatReply } from "../../../core/chat.js";
import { type Failure, InputError } from "../../../core/errors.js";
import { digest, type JsonObject } from "../../../core/json.js";
import { describePlace, type Place } from "../../../core/place.js";
import { attempt, type Outcome, type Seam, type Step } from "../../../core/seam.js";
import type { StepEvent } from "../log/format.js";
import type { History, RunLog } from "../log/log.js";
import type { Answer, Dispatcher } from "./dispatcher.js";
import { yieldToIo } from "./yield-to-io.js";

/** Failures that asking again is unlikely to mend. */
export const PERMANENT_FAILURES: readonly string[] = ["refused", "too-long", "unreadable"];

function outcomeOf({ value, failure }: Pick<StepEvent, "value" | "failure">): Outcome {
  return failure ? { failure } : { value };
}

function isAt({ place }: StepEvent, { agent, round, step }: Place): boolean {
  return place.agent === agent && place.round === round && place.step === step;
}

/**
 * Answers every step from the log, by its place. A step that isn't there, or asks for something else, is an error.
 * What is left out of a prompt that is too long depends on the version, so in such a turn the place alone counts.
 */
export function replaySeam({ steps, turns }: History, logPath: string): Seam {
  return async (place, step) => {
    const logged = steps.find((event) => isAt(event, place));
    if (logged && logged.kind === step.kind && digest(logged.request) === digest(step.request))
      return outcomeOf(logged);
    const turn = turns.find(({ agent, round }) => agent === place.agent && round === place.round);
    if (step.kind === "model" && turn?.shed) {
      if (logged?.kind === "model") return outcomeOf(logged);
      if (turn.failure?.reason === "too-long") return { failure: turn.failure };
    }
    const how = logged ? "the request differs from the logged one" : "the log has no such step";
    throw new InputError(`${logPath}: the replay departs from the log at ${describePlace(place)}: ${how}.`);
  };
}

export interface LoggingOptions {
  readonly log: RunLog;
  readonly dispatcher: Dispatcher;
  /** What this run has logged of the review before. */
  readonly own: History;
  /** The item is a task's, which has no turns, and it last ended on an unreadable reply. */
  readonly unreadable?: boolean;
  /** The same review in other runs, whose answers are free. */
  readonly borrowed: readonly History[];
  /** The borrowed runs searched the same knowledge, so their searches are taken without opening it. */
  readonly sameKnowledge: boolean;
  /** If set, no search is made: one that isn't in a log ends with this. */
  readonly withheldSearch?: Failure | undefined;
  /** If set, there is no code to look at: a tool call that no borrowed run made ends with this. */
  readonly withheldTools?: Failure | undefined;
  /** Whether a logged failure stands, where it would otherwise be tried again. */
  readonly stands: (event: StepEvent) => boolean;
}

/** Answers a step from a log if that very request is answered there, and otherwise live. Either way it is logged. */
export function loggingSeam(options: LoggingOptions): Seam {
  const { log, dispatcher, own, borrowed, sameKnowledge, withheldSearch, withheldTools, stands } = options;
  // Another run's refusal is its answer to that request, unless some run has a better one.
  const borrowedSteps = borrowed
    .flatMap(({ steps }) => steps)
    .filter(({ failure }) => !failure || PERMANENT_FAILURES.includes(failure.reason))
    .sort((a, b) => Number(!!a.failure) - Number(!!b.failure));
  const answers = (event: StepEvent): boolean => !event.failure || stands(event);

  /** An unreadable reply that cost its turn the opinion is asked for again. One that was then restated is not. */
  function wasUnreadable({ place, value }: StepEvent, step: Step): boolean {
    const turn = own.turns.find(({ agent, round }) => agent === place.agent && round === place.round);
    const lost = options.unreadable || turn?.failure?.reason === "unreadable";
    return lost && step.kind === "model" && !!value && !step.readable(value as ChatReply);
  }

  return async (place, step) => {
    const { kind } = step;
    const request = step.request as JsonObject;
    const sameAgent = (event: StepEvent): boolean => event.place.agent === place.agent;
    // A tool gives every agent the same answer.
    const mayLend = (event: StepEvent): boolean => kind === "tool" || sameAgent(event);
    const withheld = { model: undefined, retrieval: withheldSearch, tool: withheldTools }[kind];
    const search = (kind === "retrieval" ? sameKnowledge : withheld)
      ? borrowedSteps.find(
          (event) => mayLend(event) && event.kind === kind && digest(event.request) === digest(request),
        )
      : undefined;
    if (!search && withheld) {
      const done = own.steps.find((event) => isAt(event, place) && digest(event.request) === digest(request));
      if (done) return outcomeOf(done);
      const unmade = { key: digest([kind, request]), source: {}, failure: withheld };
      log.append({ type: "step", place, kind, request, ...unmade, origin: "none" });
      return { failure: withheld };
    }
    const source =
      search?.source ??
      (step.kind === "model" ? { model: step.model.label, identity: step.model.identity } : await step.source());
    const key = digest([kind, request, source]);
    const write = (answer: Answer): Outcome => {
      log.append({ type: "step", place, kind, key, request, source, ...answer });
      return outcomeOf(answer);
    };

    const logged = own.steps.find((event) => isAt(event, place) && event.key === key);
    if (logged && answers(logged) && !wasUnreadable(logged, step)) return outcomeOf(logged);
    const offers = borrowedSteps.filter((event) => event.key === key && mayLend(event));
    const isUsable = ({ value }: StepEvent): boolean =>
      value !== undefined && (step.kind !== "model" || step.readable(value as ChatReply));
    // A bad answer that this run paid for, or a spoilt reply, is being tried again: its copy would be no better.
    const retried = logged && (logged.failure ? logged.origin === "live" : true);
    const lent = offers.find(isUsable) ?? (retried ? undefined : offers[0]);
    if (lent) return write({ ...outcomeOf(lent), origin: "log" });
    if (step.kind === "model") return dispatcher.call(place, step, key, write);
    await yieldToIo();
    return write({ ...(await attempt(step.perform)), origin: "live" });
  };
}
