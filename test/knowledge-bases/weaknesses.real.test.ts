import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { weaknesses } from "../../knowledge-bases/weaknesses.js";
import { dataPath } from "../support/files.js";

interface Official {
  Name: string;
  RelatedWeaknesses?: { Nature: string; CweID: string; ViewID: string }[];
}

test.each([...weaknesses().values()])("$id has the catalogue's kind, name and parents", (weakness) => {
  const path = dataPath("cwe", weakness.members.length > 0 ? "C" : "W", `${weakness.id.replace("CWE-", "")}.json`);
  const { Name, RelatedWeaknesses = [] }: Official = JSON.parse(readFileSync(path, "utf8"));
  const parents = RelatedWeaknesses.filter(({ Nature, ViewID }) => Nature === "ChildOf" && ViewID === "1000");
  expect(weakness.name).toBe(Name);
  expect(new Set(weakness.parents)).toEqual(new Set(parents.map(({ CweID }) => `CWE-${CweID}`)));
});
