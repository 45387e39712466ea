import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { type Pair, pairSchema } from "../../knowledge-bases/entries.js";

/** The folder of C drivers, one for each pair. */
export const driverFolder = fileURLToPath(new URL("./starter-pairs/", import.meta.url));

/** The file name of the driver that runs `pair`. */
export function driverName(pair: Pair): string {
  return `${pair.id.replace(/^starter-/, "")}.c`;
}

/** Every starter pair, checked against the schema. */
export function readStarterPairs(): Pair[] {
  const folder = new URL("../../knowledge-bases/data/pairs/", import.meta.url);
  return readdirSync(folder).flatMap((name) =>
    pairSchema.array().parse(parse(readFileSync(new URL(name, folder), "utf8"))),
  );
}
