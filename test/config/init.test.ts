import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { writeStarterConfig } from "../../src/config/init.js";
import { presetLayer, presetNames } from "../../src/config/layers.js";
import { loadPersona } from "../../src/config/personas.js";
import { readYamlFile } from "../../src/io/files/structured.js";
import { folderWith } from "../support/files.js";

test("the written schema takes the starter config and every preset, and no typo", async () => {
  const [config = "", schema = ""] = await writeStarterConfig(folderWith());
  const fits = new Ajv({ validateFormats: false }).compile(JSON.parse(readFileSync(schema, "utf8")));
  expect(fits(await readYamlFile(config))).toBe(true);
  for (const name of await presetNames()) expect(fits((await presetLayer(name, "")).values), name).toBe(true);
  expect(fits({ agents: { inductive: null } })).toBe(true);
  expect(fits({ debate: { maxRound: 1 } })).toBe(false);
  expect(fits({ models: { a: { provider: "olama" } } })).toBe(false);
});

test("a written persona equals the built-in one, also with its defaults uncommented", async () => {
  const path = (await writeStarterConfig(folderWith())).find((file) => file.endsWith("abductive.yaml")) as string;
  const builtIn = await loadPersona("abductive", "");
  expect(await loadPersona(path, "")).toEqual(builtIn);
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace(/^# standards:.*/ms, (rest) => rest.replace(/^# /gm, "")),
  );
  expect(await readYamlFile(path)).toEqual(builtIn);
});

test("one file in the way, and nothing is written", async () => {
  const folder = folderWith({ "personas/abductive.yaml": "mine" });
  await expect(writeStarterConfig(folder)).rejects.toThrow(/abductive\.yaml exists already/);
  expect(readdirSync(folder, { recursive: true })).toHaveLength(2);
  expect(readFileSync(join(folder, "personas/abductive.yaml"), "utf8")).toBe("mine");
});
