import { digest, isRecord } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import { createScope } from "../../core/seam.js";
import { storedModuleName } from "../config/paths.js";
import { SUPPLIED_FUNCTION } from "../config/schema.js";
import { hintOf } from "./hints.js";
import type { RunKind } from "./kind.js";
import type { Manifest } from "./log/format.js";
import { type History, isFromOtherRelease, stepFinder, turnAt } from "./log/history.js";
import type { StoredRun } from "./log/run.js";
import { OtherRun, refuseResuming } from "./manifest.js";
import type { Job } from "./review.js";
import { type Layer, seamOf } from "./seam/layer.js";
import { replayLog, UnloggedStep } from "./seam/replay-log.js";

/** Each key of a run's config that stands for a user's module or function, with what the run stores of it. */
function ownCodeIn({ config = {} }: Manifest): Map<string, string> {
  const field = (owner: unknown, key: string): unknown => (isRecord(owner) ? owner[key] : undefined);
  const agents = Object.entries(isRecord(config.agents) ? config.agents : {});
  const sources = [
    ["protocol", config.protocol],
    ["debate.onDeadlock", field(config.debate, "onDeadlock")],
    ...agents.map(([name, agent]) => [`agents.${name}.strategy`, field(agent, "strategy")]),
  ].map(([key, source]): [string, string] => [String(key), String(source)]);
  return new Map(sources.filter(([, source]) => source === SUPPLIED_FUNCTION || storedModuleName(source)));
}

/** Whether the run was made with a graph, a module or a function of the user's, none of which it holds. */
export function usesOwnCode(manifest: Manifest): boolean {
  return !manifest.config || ownCodeIn(manifest).size > 0;
}

/** Why a run that used a user's code is only shown, and how to run it again. */
export function shownAsLogged(manifest: Manifest): string {
  const modules = new Set([...ownCodeIn(manifest).values()].flatMap((source) => storedModuleName(source) ?? []));
  const [what, how] =
    modules.size > 0
      ? [`the module ${[...modules].join(" and ")}`, "pass the --config that made it"]
      : manifest.config
        ? ["a function of its own", "pass that to replay()"]
        : ["a graph of its own", "call replay(folder, { graph })"];
  return `This run used ${what}, so it is shown as logged. To run it again, ${how}.`;
}

/** Giving a run's config again is how a module's run is replayed, so an edit must not pass for that. */
export function warnOfChangedModules(parent: StoredRun, fork: Manifest, notify: Notify): void {
  const now = ownCodeIn(fork);
  for (const [key, was] of ownCodeIn(parent.manifest)) {
    const name = storedModuleName(now.get(key) ?? "");
    if (!name || now.get(key) === was) continue;
    const message = `${key}: the module ${name} differs from the one that made ${parent.folder}. This is a new result, and no replay of that run.`;
    notify({ kind: "warning", message });
  }
}

/** Refuses another model, or another opening request, where the log has an answer. It holds for a review in any state. */
function sameOpenings(folder: string, history: History): Layer {
  const find = stepFinder(history);
  return (call, next) => {
    const { place, step } = call;
    const logged = find(place);
    if (logged?.kind !== step.kind || logged.failure) return next(call);
    const [was, now] = [logged.source.identity, step.kind === "model" && step.model.identity];
    if (isRecord(was) && now && was.name && now.name && was.name !== now.name)
      refuseResuming(folder, [`agents.${place.agent}.model.name was "${was.name}" and is now "${now.name}"`]);
    const { shed, failure } = turnAt(history, place) ?? {};
    const comparable = place.round === 0 && !shed && !failure && !isFromOtherRelease(logged);
    if (comparable && digest(logged.request) !== digest(step.request))
      refuseResuming(folder, [`the strategy or the graph now makes another request for the agent ${place.agent}`]);
    return next(call);
  };
}

/**
 * No digest covers what a user's code imports or closes over. So before a run goes on, that code must repeat a few of
 * its reviews from the log: the first of each agent, round and basis. It calls no model.
 */
export async function checkSameCode(run: StoredRun, kind: RunKind, job: Job, layers: readonly Layer[]): Promise<void> {
  const { folder, manifest, log } = run;
  const covered = new Set<string>();
  for (const [id, repeat] of run.reviewIds()) {
    const history = log.history(id, repeat);
    const answered = history.steps.filter(({ failure }) => !failure).map(({ place }) => place);
    const logged = log.decision(id, repeat)?.decision;
    const settled = logged && logged.verdict !== "unknown" && !history.steps.some(isFromOtherRelease);
    const traits = answered.map(({ agent, round }) => `${agent} ${round} ${settled && logged.basis}`);
    if (traits.every((trait) => covered.has(trait))) continue;
    for (const trait of traits) covered.add(trait);

    const item = log.item(id);
    const asked = new Set<string>();
    const noteAgent: Layer = (call, next) => {
      asked.add(call.place.agent);
      return next(call);
    };
    const seam = seamOf([noteAgent, ...layers, sameOpenings(folder, history)], replayLog(history, log.path));
    const scope = createScope({ subject: item.subject, repeat, hint: hintOf(manifest, kind, item), seam });
    const again = await job.perform(item, scope).catch((error: unknown) => {
      // A graph that throws on a logged failure may get an answer this time.
      const isRefusal = error instanceof OtherRun;
      if (isRefusal || (settled && !(error instanceof UnloggedStep))) throw error;
    });
    const spoke = [...new Set(answered.map(({ agent }) => agent))];
    const isNew = [...asked].some((agent) => !history.steps.some(({ place }) => place.agent === agent));
    if (settled ? isNew || spoke.some((agent) => !asked.has(agent)) : isNew && !spoke.some((agent) => asked.has(agent)))
      refuseResuming(folder, [`the agents were ${spoke.join(", ")} and are now ${[...asked].join(", ") || "none"}`]);
    if (settled && again?.decision.verdict !== logged.verdict) {
      const outcome = again ? `finds it ${again.decision.verdict}` : "makes other requests";
      refuseResuming(folder, [`${item.subject.name ?? id} was ${logged.verdict}, and your code now ${outcome}`]);
    }
  }
}
