// One worker beside three. Each has a folder, knowledge and a slow endpoint of its own. It needs redis-server.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { digest } from "../../dist/core/json.js";
import { loadRun } from "../../dist/src/run/log/run.js";
import { prepareConfig, recordedEndpoint } from "../support/evaluation.mjs";
import { COMMAND, homeIn, measured, median, printed, start } from "../support/processes.mjs";

const LATENCY_MS = 1000;
const IN_FLIGHT_EACH = 8;
const PAIRS = 100;

async function startRedis(folder) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = start(["--port", String(port), "--bind", "127.0.0.1", "--save", ""], { cwd: folder }, "redis-server");
  await printed(server, "stdout", /Ready to accept/);
  return { server, flags: ["--redis", `redis://127.0.0.1:${port}`, "--no-cache"] };
}

async function startMachine(setting) {
  const folder = mkdtempSync(join(setting.folder, "machine"));
  const server = start(recordedEndpoint(setting, LATENCY_MS));
  const config = await prepareConfig({ ...setting, folder }, await printed(server, "stdout", /http:\S+/));
  return { folder, server, config };
}

/** From the coordinator's start to its exit, with workers that are waiting and have not yet opened their knowledge. */
async function evaluate({ data, pairs = PAIRS }, redis, machines) {
  const workers = machines.map(({ folder, config }) =>
    start(
      [COMMAND, "worker", "--config", config, "--concurrency", String(IN_FLIGHT_EACH), ...redis.flags],
      homeIn(folder),
    ),
  );
  await Promise.all(workers.map((worker) => printed(worker, "stderr", /waiting for runs/)));
  const [{ folder, config }] = machines;
  const out = join(folder, "run");
  const flags = ["--config", config, "--limit", String(pairs), "--out", out, ...redis.flags];
  const args = [COMMAND, "eval", resolve(data, "pairvul", "test"), ...flags];
  const { wall } = await measured(`${machines.length} at work`, args, folder, [0, 3]);
  await Promise.all(workers.map((worker) => worker.kill() && once(worker, "close")));
  const run = await loadRun(out);
  const result = { wall, calls: run.spending().calls, decisions: digest([...run.decisions()]) };
  rmSync(out, { recursive: true });
  return result;
}

export async function measure(setting) {
  const redis = await startRedis(setting.folder);
  const machines = [await startMachine(setting), await startMachine(setting), await startMachine(setting)];
  const results = [];
  while (results.length < setting.runs) {
    const [one, three] = [
      await evaluate(setting, redis, machines.slice(0, 1)),
      await evaluate(setting, redis, machines),
    ];
    if (one.decisions !== three.decisions) throw new Error("Three workers decided otherwise than one.");
    results.push({ one, three });
  }
  for (const { server } of [redis, ...machines]) server.kill();
  const mid = (pick) => median(results.map(pick));
  const [one, three] = [mid(({ one }) => one.wall), mid(({ three }) => three.wall)];
  return [
    {
      name: "Speed of three workers, over one's",
      value: mid(({ one, three }) => one.wall / three.wall),
      least: 2.5,
      from: `${three.toFixed(1)} s beside ${one.toFixed(1)} s, for ${mid(({ one }) => one.calls)} calls`,
    },
  ];
}
