// Size, wall time and CPU of `eval` on PairVul's test set, beside two baselines that send the same messages.
import { appendFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { chatBody } from "../../dist/src/models/chat-format.js";
import { loadRun } from "../../dist/src/run/log/run.js";
import { IN_FLIGHT, prepareEvaluation, recordedEndpoint } from "../support/evaluation.mjs";
import { megabytesIn } from "../support/folder-size.mjs";
import { measured, median, pathOf, withEndpoint } from "../support/processes.mjs";

const LATENCY_MS = 200;

/** Writes the requests that a run sent, for the baselines to follow. A request to restate, and the report, wait a round. */
async function writeScripts(runFolder, path) {
  const run = await loadRun(runFolder);
  rmSync(path, { force: true });
  for (const { steps, turns } of run.reviews()) {
    const rounds = new Map();
    const asked = new Map();
    for (const { kind, origin, place, request, source } of steps) {
      if (kind !== "model" || origin !== "live") continue;
      const turn = `${place.round} ${place.agent}`;
      asked.set(turn, (asked.get(turn) ?? 0) + 1);
      const key = turns.some(({ agent }) => agent === place.agent) ? `${place.round} ${asked.get(turn)}` : turn;
      const [provider, name] = source.model.split(":");
      rounds.set(key, [...(rounds.get(key) ?? []), chatBody({ provider, name }, request)]);
    }
    appendFileSync(path, `${JSON.stringify({ rounds: [...rounds.values()] })}\n`);
  }
  return run.manifest.inputs.count;
}

/** The contenders take turns, so that a change in the machine's load falls on them all. */
async function compete(setting, url) {
  const { data, folder, runs, pairs } = setting;
  const evaluation = await prepareEvaluation(setting, url);
  const [out, scripts] = [join(folder, "run"), join(folder, "scripts.jsonl")];
  const args = [...evaluation(resolve(data, "pairvul", "test"), out), ...(pairs ? ["--limit", String(pairs)] : [])];
  const results = [];
  while (results.length < runs) {
    for (const used of [out, join(folder, "cache", "vulmoot", "answers")])
      rmSync(used, { recursive: true, force: true });
    // Status 3: a recorded reply that holds no verdict leaves its function unknown.
    const vulmoot = await measured("vulmoot", args, folder, [0, 3]);
    const { calls, failedRequests } = JSON.parse(vulmoot.output).spending;
    if (failedRequests > 0 || calls !== vulmoot.calls) throw new Error(`Some of ${vulmoot.calls} calls failed.`);
    const result = { vulmoot, megabytes: megabytesIn(out), functions: await writeScripts(out, scripts) };
    // No target depends on the bare loop, so once is enough.
    for (const name of results.length === 0 ? ["plain-graph", "bare-fetch"] : ["plain-graph"]) {
      result[name] = await measured(name, [pathOf(`${name}.mjs`), url, scripts, String(IN_FLIGHT)], folder);
      if (result[name].calls !== calls) throw new Error(`${name} made ${result[name].calls} calls, not ${calls}.`);
    }
    results.push(result);
  }
  return results;
}

export async function measure(setting) {
  const results = await withEndpoint(recordedEndpoint(setting, LATENCY_MS), (url) => compete(setting, url));
  const mid = (pick, contender = "vulmoot") => median(results.filter((result) => result[contender]).map(pick));
  const ideal = ({ vulmoot }) => (vulmoot.calls * LATENCY_MS) / 1000 / IN_FLIGHT;
  const [whole, calling, before] = [(used) => used, (used) => used.calling, (used) => used.before];
  const after = (used) => ({ wall: used.wall - used.before.wall - used.calling.wall });
  const wall = (name, contender, span) => ({
    name,
    value: mid((result) => span(result[contender]).wall / ideal(result), contender),
    from: `${mid((result) => span(result[contender]).wall, contender).toFixed(1)} s over ${mid(ideal).toFixed(1)} s`,
  });
  const perFunction = (contender, span) =>
    mid((result) => (1000 * span(result[contender]).cpu) / result.functions, contender);
  const cpu = (name, contender, span) => ({
    name,
    value: mid((result) => span(result[contender]).cpu / span(result["plain-graph"]).cpu, contender),
    from: `${perFunction(contender, span).toFixed(1)} ms over ${perFunction("plain-graph", span).toFixed(1)} ms`,
  });
  const [{ functions, vulmoot }] = results;
  const plain = wall("Wall time of the plain graph", "plain-graph", whole);
  return [
    {
      name: "A PairVul run on disk, in MB",
      value: mid(({ megabytes }) => megabytes),
      most: 40,
      from: `${functions} functions, ${vulmoot.calls} calls`,
    },
    {
      ...wall(`Wall time over calls x ${LATENCY_MS} ms / ${IN_FLIGHT}`, "vulmoot", whole),
      most: Math.max(1.1, plain.value),
    },
    wall("Wall time before the first call", "vulmoot", before),
    wall("Wall time from the first call to the last", "vulmoot", calling),
    wall("Wall time after the last call", "vulmoot", after),
    plain,
    wall("Wall time of the bare fetch loop", "bare-fetch", whole),
    { ...cpu("CPU per function, over the plain graph's", "vulmoot", whole), most: 1.2 },
    cpu("CPU from the first call to the last", "vulmoot", calling),
    cpu("CPU of the bare fetch loop", "bare-fetch", whole),
  ];
}
