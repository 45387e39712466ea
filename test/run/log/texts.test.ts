import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { Json } from "../../../core/json.js";
import type { StepEvent } from "../../../src/run/log/format.js";
import { RunLog } from "../../../src/run/log/log.js";
import { notRun } from "../../../src/run/log/run.js";
import { scan } from "../../../src/scan/scan.js";
import { jsonLines } from "../../eval/benchmarks.js";
import { folderWith } from "../../support/files.js";
import { modelAt, newOut, opinion, serve, source } from "../whole-runs.js";

const long = (word: string): string => Array.from({ length: 30 }, (_, n) => `${word} "${n}"`).join("\n");

function step(content: string, text: string, round = 0): StepEvent {
  const place = { subject: "f", repeat: 0, agent: "a", round, step: 0 };
  const request = { messages: [{ role: "user", content }] };
  return { type: "step", place, kind: "model", key: "k", request, source: {}, value: { text }, origin: "live" };
}

function open(folder: string, format?: number): RunLog {
  return new RunLog(folder, () => {}, format);
}

test("any text and any JSON come back as they were written, also what looks like a reference", () => {
  const piece = fc.constantFrom(
    ...["\n```c\n", "\n```\n", "1| ", "\n2| ", "\r\n", '{"a":', '"', "\\", "\x7f", "\u{1F600}", "\ud800", "\ufffd"],
    ...[long("x"), long("y"), JSON.stringify(long("x")), `1| ${"z".repeat(130)}`],
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
  const json = fc.dictionary(fc.constantFrom("$text", "$json", "id", "__proto__"), fc.oneof(text, fc.jsonValue()));
  const folder = folderWith();
  const log = open(folder);
  fc.assert(
    fc.property(text, text, text, json, (a, b, c, output) => {
      const call = step(a + b, b + c);
      const decision = { ...notRun(), explanation: c + a + b };
      log.append(call);
      log.append({ type: "decision", subject: "f", repeat: 0, decision, output: output as Json });
      expect(log.decision("f", 0)?.decision).toEqual(decision);
      expect(JSON.stringify(log.decision("f", 0)?.output)).toBe(JSON.stringify(output));
      expect(log.history("f", 0).steps).toEqual([call]);
    }),
    { seed: 1, numRuns: 120 },
  );
  log.close();
  const notify = vi.fn();
  expect(new RunLog(folder, notify).calls("f", 0)).toEqual(log.calls("f", 0));
  expect(notify).not.toHaveBeenCalled();
});

test("code, a neighbour and a reply stand once, however later events hold them, also after a resume", () => {
  const [code, caller, said, prose] = [long("code"), long("caller"), long("said"), long("prose")] as const;
  const folder = folderWith();
  const log = open(folder);
  const context = { callers: [{ name: "g", code: caller }], callees: [] };
  log.append({ type: "subject", subject: { id: "f", code, language: "c", startLine: 7, context } });
  const numbered = code.split("\n").map((line, n) => `${n + 7}| ${line}`);
  const prompt = `Caller:\n\`\`\`c\n${caller}\n\`\`\`\nCode:\n\`\`\`c\n${numbered.join("\n")}\n\`\`\``;
  log.append(step(prompt, JSON.stringify({ explanation: said })));
  log.close();
  const resumed = open(folder);
  resumed.append(
    step(`${prompt}\nPeer:\n\`\`\`json\n${JSON.stringify({ explanation: said })}\n\`\`\``, `${prose}\nYES`, 1),
  );
  resumed.append({ type: "decision", subject: "f", repeat: 0, decision: { ...notRun(), explanation: `a: ${prose}` } });
  resumed.close();
  const file = readFileSync(log.path, "utf8");
  for (const word of ["code", "caller", "said", "prose"])
    expect(file.match(new RegExp(`${word} \\\\+"17`, "g")), word).toHaveLength(1);
});

test("a write that is cut at any byte costs only its own event", () => {
  const folder = folderWith();
  const log = open(folder);
  const [first, second] = [step(long("p"), long("a")), step(long("q"), JSON.stringify({ e: long("b") }), 1)];
  log.append(first);
  const start = statSync(log.path).size;
  log.append(second);
  log.close();
  const whole = readFileSync(log.path);
  for (let size = start; size < whole.length - 1; size += 13) {
    writeFileSync(log.path, whole.subarray(0, size));
    const resumed = open(folder);
    expect(resumed.calls("f", 0)).toEqual([first]);
    resumed.append(second);
    resumed.close();
    expect(open(folder).calls("f", 0)).toEqual([first, second]);
  }
});

test("a damaged text of a prompt loses no paid reply, and a damaged reply is never read as another", () => {
  const folder = folderWith();
  const log = open(folder);
  for (const round of [0, 1]) log.append(step(long("prompt"), long(`reply${round}`), round));
  log.close();
  writeFileSync(log.path, readFileSync(log.path, "utf8").replace(/"(prompt|reply1) /g, '""'));
  const request = { messages: [{ content: expect.stringContaining("damaged line") }] };
  expect(open(folder).calls("f", 0)).toMatchObject([{ request, value: { text: long("reply0") } }]);
});

test("a few lines that would stand for gigabytes are refused", () => {
  const texts = Array.from({ length: 12 }, (_, n) => ({
    type: "text",
    id: `t${n}`,
    parts: n === 0 ? [long("x")] : Array(10).fill({ id: `t${n - 1}` }),
  }));
  const subject = { id: "f", code: { $text: "t11" }, language: "c", startLine: 1 };
  const folder = folderWith({ "events.jsonl": jsonLines([...texts, { type: "subject", subject }]) });
  expect(() => open(folder).item("f")).toThrow("would be longer than");
});

test("a log of format 1 goes on in format 1", () => {
  const folder = folderWith();
  const log = open(folder, 1);
  const call = step(long("p"), long("a"));
  log.append(call);
  log.close();
  expect(JSON.parse(readFileSync(join(folder, "events.jsonl"), "utf8"))).toEqual(call);
});

test("a caller of many functions is stored once, though each of their prompts shows it", async () => {
  const calls = Array.from({ length: 8 }, (_, n) => `  sum += f${n}(p) * WEIGHT_${n};\n`).join("");
  const [service, out] = [await serve(() => opinion("benign")), newOut()];
  const tree = folderWith({ "a.c": `${source(8)}int all(int *p) {\n${calls}}\n` });
  await scan(tree, { model: modelAt(service), out, cache: false, notify: () => {} });
  expect(service.requests.filter(({ body }) => JSON.stringify(body).includes("WEIGHT_5"))).toHaveLength(27);
  expect(readFileSync(join(out, "events.jsonl"), "utf8").match(/WEIGHT_5/g)).toHaveLength(1);
});
