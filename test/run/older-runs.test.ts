import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { replay } from "../../src/run-kinds.js";
import { bases, functions, paidService } from "./paid.js";

/** Makes a run look as the first release wrote it, had that had other prompts, requests and model keys. */
function age(folder: string): void {
  const edit = (file: string, change: (text: string) => string): void =>
    writeFileSync(join(folder, file), change(readFileSync(join(folder, file), "utf8")));
  edit("run.json", (text) => {
    const { startedWith, ...manifest } = JSON.parse(text);
    for (const role of manifest.roles) role.identity.olderKey = true;
    manifest.config.agents.deductive.persona.role = "An older wording.";
    return JSON.stringify(manifest);
  });
  edit("events.jsonl", (text) =>
    text.replace(/^\{"type":"step".*/gm, (line) => {
      const { version, ...step } = JSON.parse(line);
      return JSON.stringify({ ...step, key: `old-${step.key}`, request: { ...step.request, older: true } });
    }),
  );
}

test("an older run replays and resumes by place, though prompts, requests and model keys have changed", async () => {
  const { run, service, contested, model } = await paidService();
  const options = { ...contested, cache: false };
  const { folder: out } = await run(functions(1), { ...options, maxCalls: 4 });
  age(out);
  await replay(out);
  const again = { ...options, out, resume: true };
  const models = { ...contested.models, default: { ...model, temperature: 1 } };
  await expect(run(functions(1), { ...again, models })).rejects.toThrow("temperature");
  await run(functions(1), { ...again, maxCalls: 1 });
  const resumed = await run(functions(1), again);
  expect(bases(resumed)).toEqual(["consensus"]);
  expect(service.requests).toHaveLength(6);
  expect(JSON.stringify(resumed.manifest.config)).toContain("An older wording.");
  await replay(out);
});

test("a reply that an older release read differently is shown as logged, with a warning", async () => {
  const { folder } = await (await paidService()).run(functions(2));
  age(folder);
  const path = join(folder, "events.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace(/("type":"turn".*"explanation":")/, "$1Thinking. "));
  const notify = vi.fn();
  expect(JSON.stringify([...(await replay(folder, { notify })).turns()])).toContain("Thinking. ");
  expect(notify.mock.calls).toEqual([[{ kind: "warning", message: expect.stringContaining("1 review") }]]);
});
