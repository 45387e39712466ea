import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it, vi } from "vitest";
import { dataFolder } from "../../../core/folders.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { loadPairs, loadRules } from "../../../src/config/setup/knowledge.js";
import { listBases, readBase, removeBase, writeBase } from "../../../src/inputs/knowledge/store.js";

const folder = join(dataFolder(), "knowledge");
const file = join(folder, "fixes.jsonl");
const edit = (change: (text: string) => string): void => writeFileSync(file, change(readFileSync(file, "utf8")));

beforeEach(() => {
  rmSync(folder, { recursive: true, force: true });
  cpSync(new URL("./stored-v1", import.meta.url), folder, { recursive: true });
});

it("reads format 1, and writes the same back", async () => {
  const base = await readBase("fixes", "pairs");
  expect(base).toMatchObject({ size: 2, licences: ["MIT"], entries: [{ cve: "CVE-2099-0001" }, { id: "p2" }] });
  const { path } = await writeBase({ ...base, name: "copy" }, base.entries);
  expect(readFileSync(path, "utf8")).toBe(readFileSync(file, "utf8"));
  await removeBase("fixes");
  expect(await listBases()).toMatchObject([{ name: "copy", kind: "pairs", size: 2 }]);
});

it("refuses a newer format by name, and lists the other bases with a warning", async () => {
  edit((text) => text.replace('"version":1,"kind":"pairs"', '"version":2,"kind":"proofs"'));
  await expect(readBase("fixes", "pairs")).rejects.toThrow(/vulmoot-knowledge format 2.*reads up to 1/);
  const notify = vi.fn();
  expect(await listBases(notify)).toEqual([]);
  expect(notify).toHaveBeenCalledOnce();
});

it("notices a base that is cut off", async () => {
  edit((text) => text.split("\n").slice(0, 2).join("\n"));
  await expect(readBase("fixes", "pairs")).rejects.toThrow("cut off after 1 of 2");
});

it.each(["../up", "a/b", "a.b", "", "Upper", "-x", "cert", "starter"])("stores nothing as %j", async (name) => {
  await expect(writeBase({ name, kind: "rules" }, [])).rejects.toThrow(/can't name|built-in/);
  await expect(removeBase(name)).rejects.toThrow(/can't name|built-in/);
});

it("keeps the old base when the new one is unsound", async () => {
  const { entries } = await readBase("fixes", "pairs");
  await expect(writeBase({ name: "fixes", kind: "pairs" }, [...entries, ...entries])).rejects.toThrow("has this id");
  expect((await readBase("fixes", "pairs")).entries).toEqual(entries);
});

it("names the setting when a config asks for an absent base, or one of another kind", async () => {
  await expect(loadPairs("fixs", "here")).rejects.toThrow(
    'here: no knowledge base is named "fixs". Did you mean "fixes"?',
  );
  await expect(loadRules("fixes", "here")).rejects.toThrow('here: the knowledge base "fixes" holds pairs, not rules.');
});

it("joins the duplicates of listed bases, and keeps every CVE for the leak guard", async () => {
  const [first, second] = (await readBase("fixes", "pairs")).entries as [Pair, Pair];
  await writeBase({ name: "more", kind: "pairs" }, [
    { ...first, id: "q", vulnerable: `${first.vulnerable}\n`, cve: "CVE-2099-0002", lesson: second.lesson },
    { id: "p2", cwe: [], vulnerable: "a();", fixed: "b();" },
  ]);
  expect(await loadPairs(["fixes", "more", "fixes"], "here")).toMatchObject([
    { id: "p1", cve: "CVE-2099-0001, CVE-2099-0002", lesson: second.lesson },
    { id: "p2" },
    { id: "p2-2", vulnerable: "a();" },
  ]);
});

it("takes a rule from the first listed base that has its id", async () => {
  await writeBase({ name: "ours", kind: "rules" }, [{ id: "MEM30-C", title: "Ours", description: "Ours.", cwe: [] }]);
  const rules = await loadRules(["ours", "cert"], "here");
  expect(rules).toHaveLength(122);
  expect(rules.find(({ id }) => id === "MEM30-C")?.title).toBe("Ours");
});
