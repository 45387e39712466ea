import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { modelFlags, ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { type Service, startService } from "../support/service.js";

const IMPORT_EXAMPLE = `
import { readFileSync } from "node:fs";
import { createDebateGraph, createPanel } from "vulmoot";
const model = { provider: "openai-compatible", name: "test", baseUrl: process.argv[2] };
const code = readFileSync("packet.c", "utf8");
const agents = await createPanel({ model });
const graph = createDebateGraph({ agents, maxRounds: 2 }).compile();
const { decision, turns } = await graph.invoke({ code });
console.log(decision.verdict, turns.length);
`;

// The expected errors show that the types arrived, and did not decay to `any`.
const TYPED_CONSUMER = `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { createDebateGraph, createPanel, type Decision, record, type Turn } from "vulmoot";
export * as testing from "vulmoot/testing";
declare const model: BaseChatModel;
const agents = await createPanel({ model });
const state = await createDebateGraph({ agents }).compile().invoke({ code: "" }, record("run"));
export const typed: { decision: Decision; turns: Turn[] } = state;
// @ts-expect-error
export const verdict: number = state.decision.verdict;
// @ts-expect-error
createDebateGraph({ agents, onDeadlock: "toss" });
`;

function run(cwd: string, [command, ...args]: readonly string[], status = 0): Promise<string> {
  const env = { ...process.env, npm_config_prefer_offline: "true", npm_config_audit: "false" };
  return new Promise((resolve, reject) => {
    execFile(command as string, args, { cwd, env }, (error, stdout, stderr) => {
      if ((error ? error.code : 0) === status) resolve(stdout);
      else reject(new Error(`${command} ${args.join(" ")} did not exit with ${status}:\n${stdout}\n${stderr}`));
    });
  });
}

let service: Service;
/** A committed copy of the working tree: packing and linking rebuild dist/, which other tests are running. */
let checkout: string;

beforeAll(async () => {
  service = await startService(() => JSON.stringify({ explanation: "The copy is unbounded.", verdict: "vulnerable" }));
  checkout = folderWith();
  const files = await run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(checkout, file));
  }
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const step of ["init", "add .", "commit --quiet -m copy"]) await run(checkout, [...git, ...step.split(" ")]);
  symlinkSync(join(ROOT, "node_modules"), join(checkout, "node_modules"));
});
afterAll(() => service.close());

async function pack(): Promise<string> {
  const folder = folderWith();
  await run(checkout, ["npm", "pack", "--pack-destination", folder]);
  return join(folder, readdirSync(folder)[0] as string);
}

describe.each([
  { source: "a tarball", spec: async () => [await pack()] },
  // Leaving the addon out saves compiling it again, and shows that it is optional.
  { source: "git", spec: async () => [`git+${pathToFileURL(checkout)}`, "--omit=optional"] },
])("installed from $source", ({ spec }) => {
  let project: string;

  beforeAll(async () => {
    project = folderWith({
      "package.json": '{ "private": true, "type": "module" }',
      "packet.c": readFileSync(join(ROOT, "examples/packet.c")),
      "review.js": IMPORT_EXAMPLE,
    });
    await run(project, ["npm", "install", ...(await spec())]);
  });

  test("the command reviews a file", async () => {
    const command = ["node_modules/.bin/vulmoot", "scan", "packet.c", "--format", "json", "--no-cache"];
    expect(JSON.parse(await run(project, [...command, ...modelFlags(service)], 1)).results).toMatchObject([
      { function: "read_device_name", verdict: "vulnerable" },
      { function: "verify_checksum", verdict: "vulnerable" },
    ]);
  });

  test("the demo runs with no way to connect, and its folder replays to the same decisions", async () => {
    const offline = 'require("node:net").Socket.prototype.connect = () => process.exit(9);';
    writeFileSync(join(project, "offline.cjs"), offline);
    const vulmoot = [process.execPath, "--require", "./offline.cjs", "node_modules/.bin/vulmoot"];
    const decisions = (text: string) => text.match(/^Decision: .*$/gm);
    const shown = decisions(await run(project, [...vulmoot, "demo", "--out", "demo"]));
    expect(shown).toHaveLength(3);
    expect(existsSync(join(project, "demo/report.html"))).toBe(true);
    expect(decisions(await run(project, [...vulmoot, "replay", "demo"], 1))).toEqual(shown);
  });

  test("the import example reviews a file", async () => {
    expect(await run(project, [process.execPath, "review.js", service.url])).toBe("vulnerable 3\n");
  });

  test("a TypeScript program checks against its types", async () => {
    writeFileSync(join(project, "typed.ts"), TYPED_CONSUMER);
    const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2023".split(" ");
    expect(await run(project, [join(ROOT, "node_modules/.bin/tsc"), ...flags, "typed.ts"])).toBe("");
  });

  test("the experiment of the extending guide checks and runs as it is written", async () => {
    const guide = readFileSync(join(ROOT, "docs/guides/extending.md"), "utf8");
    const divided = await startService(({ body }) => {
      const verdict = JSON.stringify(body.messages).includes("You follow every length") ? "vulnerable" : "benign";
      return JSON.stringify({ explanation: "As the lines show.", verdict, risk: 50 });
    });
    onTestFinished(divided.close);
    const model = JSON.stringify({ provider: "openai-compatible", name: "test", baseUrl: divided.url });
    for (const [, text = "", file = ""] of guide.matchAll(/^```ts\n(\/\/ (\S+)\n[\s\S]*?)^```$/gm))
      writeFileSync(join(project, file), text.replace(/"ollama:[^"]+"/, model));
    cpSync(join(ROOT, "examples/pairs.csv"), join(project, "pairs.csv"));

    const programs: Record<string, string> = {
      tsc: join(ROOT, "node_modules/.bin/tsc"),
      node: process.execPath,
      vulmoot: "node_modules/.bin/vulmoot",
    };
    let printed = "";
    for (const line of /^```sh\n(npx tsc [\s\S]*?)\n```$/m.exec(guide)?.[1]?.split("\n") ?? []) {
      const [command = "", output] = line.replace(/^npx /, "").split(" > ");
      const [program = "", ...args] = command.split(" ");
      const also = program === "tsc" ? ["lessons-only.ts"] : [];
      const stdout = await run(project, [programs[program] as string, ...args, ...also]);
      if (output) writeFileSync(join(project, output), stdout);
      else printed += stdout;
    }
    const read = (file: string): string => readFileSync(join(project, file), "utf8");
    expect(printed).toContain("judged ring, greet: the chair heard 4 agents, and said benign");
    expect(read("table.tex")).toContain("judged ring");
    expect(read("turns.csv")).toContain('"ring","deductive",1,"test","[""lengths""]"');
    const [figure] = readdirSync(join(project, "figures"));
    expect(read(`figures/${figure}`)).toContain("<svg");
  });

  test("it brings one copy of @langchain/core, and no model runtime", () => {
    const paths = Object.keys(JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8")).packages);
    expect(paths.filter((path) => path.endsWith("/@langchain/core"))).toEqual(["node_modules/@langchain/core"]);
    expect(existsSync(join(project, "node_modules/node-llama-cpp"))).toBe(false);
  });
});

test("the vector store example installs, and shows the agent the nearest pair in HNSWLib", async () => {
  const folder = join(checkout, "examples/vector-store");
  await run(folder, ["npm", "install"]);
  const before = service.requests.length;
  const stdout = await run(folder, [process.execPath, "index.mjs", "openai-compatible:test", service.url]);
  expect(stdout).toContain("precedent: unbounded-copy");
  expect(stdout).toContain("verdict: 'vulnerable'");
  const sent = JSON.stringify(service.requests.slice(before));
  expect(sent).toContain("strcpy(copy, name)");
  expect(sent).not.toContain("free(job)");
});
