import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { evaluate } from "../../../src/eval/evaluate.js";
import { study } from "../../../src/eval/study/study.js";
import { ScriptedModel } from "../../../src/models/testing/scripted-model.js";
import { parseAddress } from "../../../src/run/workers/redis-connection.js";
import { fileWith, pairsFile, quiet } from "../../eval/benchmarks.js";
import { BIN, modelFlags, startNode } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { service } from "./cluster.js";

/** Each refusal comes before the address is read. */
const options = { ...quiet, redis: "unread", model: "ollama:m" };

it.each([
  [{ batch: true }, "--batch sends nothing"],
  [{ graph: { invoke: async () => ({}) } }, "A graph of your own can't go with redis"],
  [{ model: new ScriptedModel(() => "benign") }, "was passed from code"],
  [{ agents: { abductive: { strategy: async () => ({ references: [] }) } } }, "The strategy of abductive was passed"],
  [{ model: undefined }, "needs the model that the workers have, by name"],
  [{ redis: "" }, "--redis must be an address"],
])("refuses what no worker could serve (%#)", async (more, message) => {
  await expect(evaluate(pairsFile(1), { ...options, out: folderWith(), ...more })).rejects.toThrow(message);
});

it("refuses redis in a study", async () => {
  await expect(study("rounds", pairsFile(1), { ...options, out: folderWith() })).rejects.toThrow(
    "Only scan, triage and eval",
  );
});

it("reads an address, and shows neither a good nor a bad one with its password", () => {
  expect(parseAddress("rediss://me:p%40ss@[::1]:7000/2")).toEqual({
    options: { host: "::1", port: 7000, db: 2, username: "me", password: "p@ss", tls: {} },
    shown: "rediss://[::1]:7000/2",
  });
  expect(parseAddress("rediss://cache.example").options.tls).toEqual({ servername: "cache.example" });
  for (const bad of ["host:6379", "http://:s3cret@host", "redis://:s3cret/x@host", "redis://host?password=s3cret"])
    expect(() => parseAddress(bad)).toThrow(/^--redis must be an address(?!.*s3cret)/);
});

it("loads neither BullMQ nor ioredis without --redis", async () => {
  const probe = fileWith(
    "probe.mjs",
    `import { createRequire } from "node:module";
     process.on("exit", () => console.error(Object.keys(createRequire(import.meta.url).cache).join("\\n")));`,
  );
  const args = ["--import", pathToFileURL(probe).href, BIN, "eval", pairsFile(1), ...modelFlags(await service())];
  const [plain, withRedis] = await Promise.all([
    startNode(args).finished,
    startNode([...args, "--redis", "x"]).finished,
  ]);
  expect(plain.status).toBe(0);
  expect(plain.stderr).not.toMatch(/node_modules.(bullmq|ioredis)/);
  expect(withRedis.stderr).toMatch(/node_modules.bullmq/);
  expect(withRedis.stderr).toMatch(/node_modules.ioredis/);
});
