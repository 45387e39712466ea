import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { bases, fault, functionOf, modelAt, newOut, opinion, scanOf, serve, source } from "./whole-runs.js";

const SECRETS = {
  key: "made-up-key-of-the-environment",
  password: "made-up-password",
  path: "sk-madeUpPathSegment",
  query: "made-up-query-value",
  body: "made-up-body-token",
  header: "made-up-header-value",
};

test("no secret reaches the run, the cache or the terminal, though the service echoes them all", async () => {
  const echo = `You sent ${Object.values(SECRETS).join(" ")}`;
  const service = await serve((request) => {
    const message = { content: opinion("vulnerable", echo), reasoning_content: echo };
    const reply = { body: { choices: [{ message, finish_reason: "stop" }] } };
    const answers = [reply, echo, fault(500, echo), fault(200, echo), { status: 400, body: echo }, fault(401, echo)];
    return answers[functionOf(request)] ?? reply;
  });
  const baseUrl = `http://me:${SECRETS.password}@${new URL(service.url).host}/${SECRETS.path}/v1?key=${SECRETS.query}`;
  const model = modelAt(
    { url: baseUrl },
    { apiKeyEnv: "OUR_KEY", retries: 1, extraBody: { token: SECRETS.body }, headers: { "x-team": SECRETS.header } },
  );
  const cwd = folderWith({ "a.c": source(6), "config.json": JSON.stringify({ models: { default: model } }) });
  const kept = folderWith();
  const env = { OUR_KEY: SECRETS.key, XDG_CACHE_HOME: join(kept, "cache"), VULMOOT_DEBUG: "1" };
  const args = ["scan", "a.c", "--config=config.json", `--out=${join(kept, "run")}`, "--concurrency=1"];
  const scanned = await vulmoot([...args, "--format=json"], { cwd, env });
  const replayed = await vulmoot(["replay", join(kept, "run")], { cwd, env });

  expect(bases(JSON.parse(scanned.stdout))).toEqual(["consensus", "unreadable", ...Array(4).fill("failed")]);
  expect(service.requests[0]).toMatchObject({
    path: `/${SECRETS.path}/v1/chat/completions?key=${SECRETS.query}`,
    headers: { authorization: `Bearer ${SECRETS.key}`, "x-team": SECRETS.header },
  });
  const files = readdirSync(kept, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(kept, name)).isFile(),
  );
  expect(files.filter((name) => name.includes("answers"))).not.toEqual([]);
  for (const text of [scanned.stdout, scanned.stderr, replayed.stdout]) expect(text).toContain("You sent [redacted]");
  const everything = JSON.stringify([scanned, replayed, files.map((name) => readFileSync(join(kept, name), "utf8"))]);
  expect(Object.values(SECRETS).filter((secret) => everything.includes(secret))).toEqual([]);
});

test("an address that was stored without its key must be given again to resume, and may have a new key", async () => {
  const [service, out] = [await serve(() => opinion("benign")), newOut()];
  await scanOf(1, { model: modelAt({ url: `${service.url}?key=${SECRETS.query}` }), out, maxCalls: 0 });
  await expect(scanOf(1, { out, resume: true })).rejects.toThrow("models.default is stored without its secrets");
  expect(service.requests).toEqual([]);
  const result = await scanOf(1, { model: modelAt({ url: `${service.url}?key=another-key` }), out, resume: true });
  expect(bases(result)).toEqual(["consensus"]);
});
