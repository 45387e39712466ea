// Follows each guide as a reader would, in a git repository that holds a copy of examples/.
//
// - Every `sh` block runs, in order: one plain `vulmoot`, `node` or `git` command a line, with `<` and `>` at most.
// - A command must exit 0, unless its trailing comment says "exits N".
// - A block whose first line is a comment with a file's name, such as `# panel.yaml`, is saved as that file.
// - Each `--model` and `--judge-model`, and each `"ollama:..."` in a saved script, is a loopback model here.
// - To leave out a block that can't run offline, put `<!-- not run: REASON -->` above it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Finished, ROOT, startNode, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { type ServiceRequest, startService } from "../support/service.js";

const GUIDES = join(ROOT, "docs/guides");
const BLOCK = /^(<!-- not run: .+ -->\s+)?^```(\w*)\n([\s\S]*?)^```$/gm;
const MODEL = "openai-compatible:test";

/** Finds a flaw in a function that copies into `name`, and says so in every shape that the guides ask for. */
function answer({ body }: ServiceRequest): string {
  const flawed = body.messages.some(({ content }) => /^ *\d+\| .*(memcpy|strcpy)\(name/m.test(content));
  const [explanation, verdict] = ["As the lines show.", flawed ? "vulnerable" : "benign"];
  const lesson = { purpose: "Copies a name.", behaviour: ["Copies."], answer: "no" };
  return JSON.stringify({ explanation, verdict, reason: explanation, upheld: true, sameFlaw: true, ...lesson });
}

function git(cwd: string, ...args: string[]): string {
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd, encoding: "utf8" });
}

/** A repository in which every commit counts as merged, and one new function waits for review. */
function readersFolder(): string {
  const parent = folderWith({ "clone/change.c": "int same(int n) { return n; }\n" });
  const cwd = join(parent, "clone");
  mkdirSync(join(parent, "node_modules"));
  symlinkSync(ROOT, join(parent, "node_modules/vulmoot"));
  const filter = (path: string): boolean => basename(path) !== "node_modules";
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true, filter });
  git(cwd, "init", "--quiet", "--initial-branch=main");
  git(cwd, "add", "examples");
  git(cwd, "commit", "--quiet", "--message=Add the examples");
  git(cwd, "symbolic-ref", "refs/remotes/origin/main", "refs/heads/main");
  return cwd;
}

async function run(command: string, cwd: string, url: string): Promise<Finished> {
  expect(command, "The test can't follow this shell syntax").not.toMatch(/[$|&;*`]/);
  const words = Array.from(command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g), (match) => match[1] ?? match[2] ?? match[0]);
  const take = (sign: string) => (words.includes(sign) ? words.splice(words.indexOf(sign), 2)[1] : undefined);
  const [input, output] = [take("<"), take(">")];
  const options = { cwd, ...(input && { stdin: readFileSync(join(cwd, input)) }) };
  const [program, ...args] = words.flatMap((word, index) => {
    if (words[index - 1] === "--model") return [MODEL, "--base-url", url];
    if (words[index - 1] === "--judge-model") return [MODEL, "--judge-base-url", url];
    return [word];
  });
  if (program === "git") return { status: 0, stdout: git(cwd, ...args), stderr: "" };
  expect(["vulmoot", "node"], command).toContain(program);
  // With no model named, these would download the embedded one.
  if (/^vulmoot (scan|eval|study|doctor) /.test(command)) expect(args, command).toContain("--model");
  const finished = await (program === "node" ? startNode(args, options).finished : vulmoot(args, options));
  if (output) writeFileSync(join(cwd, output), finished.stdout);
  return finished;
}

test.each(readdirSync(GUIDES).filter((name) => name.endsWith(".md")))("the commands of %s work", async (name) => {
  const service = await startService(answer, { models: ["test"] });
  onTestFinished(service.close);
  const cwd = readersFolder();
  const entry = JSON.stringify({ provider: "openai-compatible", name: "test", baseUrl: service.url });

  for (const [, notRun, language, text = ""] of readFileSync(join(GUIDES, name), "utf8").matchAll(BLOCK)) {
    if (notRun) continue;
    const file = /^(?:#|\/\/) ([\w.-]+\.\w+)\n/.exec(text)?.[1];
    if (file) writeFileSync(join(cwd, file), text.replaceAll(/"ollama:[^"]+"/g, entry));
    if (file || language !== "sh") continue;
    for (const line of text.replaceAll("\\\n", " ").split("\n")) {
      const [command = "", comment = ""] = line.split(/(?:^|\s)#/);
      if (!command.trim()) continue;
      const { status, stdout, stderr } = await run(command.trim(), cwd, service.url);
      expect(status, `${line}\n${stdout}\n${stderr}`).toBe(Number(/\bexits (\d+)/.exec(comment)?.[1] ?? 0));
    }
  }
  expect(service.requests.length).toBeGreaterThan(0);
});
