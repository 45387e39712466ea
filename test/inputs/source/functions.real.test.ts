import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findFunctions } from "../../../src/inputs/source/functions.js";
import { dataPath } from "../../support/files.js";

test("each of PairVul's training functions is read as one whole C function", async () => {
  const sources = readdirSync(dataPath("pairvul", "train")).flatMap((file) => {
    const pairs: { code_before_change: string }[] = JSON.parse(
      readFileSync(dataPath("pairvul", "train", file), "utf8"),
    );
    return pairs.map((pair) => pair.code_before_change);
  });
  expect(sources).toHaveLength(2317);
  for (const source of sources) {
    const { language, functions, unread } = await findFunctions(source, "-");
    expect({ language, unread, count: functions.length }).toEqual({ language: "c", unread: [], count: 1 });
    expect(functions[0]?.code).toContain(source.slice(source.indexOf("("), source.lastIndexOf("}") + 1));
  }
});
