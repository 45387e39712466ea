import type { Decision, Turn } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import { type TurnId, turnKey } from "../../core/place.js";
import { createScope } from "../../core/seam.js";
import type { ConfigOptions } from "../config/setup/options.js";
import type { ReviewRunnable } from "../config/setup/protocols.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { count } from "../io/terminal/text.js";
import { hintOf } from "./hints.js";
import type { RunKind } from "./kind.js";
import { isFromOtherRelease } from "./log/history.js";
import type { StoredRun } from "./log/run.js";
import { storedLayer } from "./manifest.js";
import { prepareRun } from "./prepare.js";
import { reviewJob } from "./review.js";
import { seamOf } from "./seam/layer.js";
import { replayLog, UnloggedStep } from "./seam/replay-log.js";

/** What a replay needs beyond the log, which is nothing unless the run used code of your own. */
export interface ReplayOptions extends Pick<ConfigOptions, "agents" | "debate" | "notify"> {
  /** The compiled graph, for a run that was made with one of your own. */
  readonly graph?: ReviewRunnable;
}

function decisionDeparture(replayed: Decision, logged: Decision): string | undefined {
  if (digest(replayed) === digest(logged)) return undefined;
  const [now, was] = [replayed, logged].map(({ verdict, basis }) => `${verdict} by ${basis}`);
  return `the decision: ${now === was ? "its explanation or citations differ" : `it is ${now}, and was ${was}`}`;
}

/** The logged turns are what people are shown, so they too must follow from the logged replies. No reply tells `shed`. */
function turnDeparture(replayed: readonly Turn[], logged: readonly Turn[]): string | undefined {
  const odd = logged.find((turn) => {
    // The first release logged no `heard`, and of an agent's turns in a round a reader got only the last.
    const keyOf = (one: Turn): string => turnKey(turn.heard ? one : { ...one, sample: undefined });
    const again = replayed.findLast((other) => keyOf(other) === keyOf(turn));
    const untold = { shed: [], ...(!turn.heard && { heard: [], sample: 0, model: "", answer: null }) };
    const asLogged = (one: Turn): string => digest(JSON.parse(JSON.stringify({ ...one, ...untold })));
    return again !== undefined && asLogged(again) !== asLogged(turn);
  });
  return odd && `agent ${odd.agent}, round ${odd.round}: the turn differs from the logged one`;
}

export async function replayRun(run: StoredRun, kind: RunKind, { graph, ...options }: ReplayOptions): Promise<void> {
  const { folder, manifest, log } = run;
  if (!graph && !manifest.config) {
    throw new InputError(`${folder} was made with a graph of its own, so pass that graph: replay(folder, { graph }).`);
  }
  if (graph && typeof graph.invoke !== "function") {
    throw new InputError("graph must be compiled: pass the result of its .compile().");
  }
  const earlier = { manifest, layer: storedLayer(folder, manifest), use: "replay" as const };
  const notify = options.notify ?? notifyOnStandardError();
  const prepared = graph ? reviewJob({ graph, isOwn: true }) : await prepareRun(options, { kind, notify, earlier });
  let readDifferently = 0;
  for (const [id, repeat] of run.reviewIds()) {
    const logged = log.decision(id, repeat);
    if (!logged || logged.skipped) continue;
    const history = log.history(id, repeat);
    const seam = seamOf([], replayLog(history, log.path));
    const turns: Turn[] = [];
    const item = log.item(id);
    const hint = hintOf(manifest, kind, item);
    const editOf = (said: TurnId): Turn | undefined =>
      history.turns.find((turn) => turn.edited && turnKey(turn) === turnKey(said));
    const scope = createScope({
      subject: item.subject,
      repeat,
      hint,
      seam,
      editOf,
      record: (turn) => turns.push(turn),
    });
    // Another release may have read a reply differently, and the run is a record of what that release decided.
    const isOlder = history.steps.some(isFromOtherRelease);
    const replayed = await prepared.perform(item, scope).catch((error: unknown) => {
      if (!(isOlder && error instanceof UnloggedStep)) throw error;
    });
    const reading =
      turnDeparture(turns, history.turns) ??
      (digest([replayed?.output]) === digest([logged.output])
        ? undefined
        : "the output: it differs from the logged one");
    // `record()` and the first release logged a graph's decision as it was given.
    const decision =
      logged.decision.verdict === "benign" ? (replayed?.overruled ?? replayed?.decision) : replayed?.decision;
    const decided = decision && decisionDeparture(decision, logged.decision);
    // That release also dropped a graph's earlier turns when an agent opened again.
    const reopened = turns.some(({ round, sample }) => round === 0 && sample);
    if (!replayed || (isOlder && (reading || (decided && reopened)))) {
      readDifferently++;
      continue;
    }
    const departure = decided ?? reading;
    if (departure) {
      const place = `${id}${repeat > 0 ? `, repeat ${repeat}` : ""}`;
      throw new InputError(`${log.path}: the replay departs from the log at ${place}, ${departure}.`);
    }
  }
  if (readDifferently > 0) {
    const message = `${folder} was made by another release, and today's code doesn't reproduce ${count(readDifferently, "review")} from the logged replies. They are shown as logged.`;
    notify({ kind: "warning", message });
  }
}
