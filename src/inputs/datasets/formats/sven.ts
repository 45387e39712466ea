import { extname } from "node:path";
import { hasField } from "../../../io/files/fields.js";
import { codeIn, textOf, truthOf } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { halvesOf, isCFamily, otherLanguage } from "../language.js";

export const sven: Format = {
  name: "sven",
  columns: ["func_src_before", "func_src_after"],
  fits: (first) => hasField(first, "func_src_before", "func_src_after"),
  async *read(records, { leaveOut }): AsyncGenerator<Draft> {
    for await (const row of records) {
      const { value, place } = row;
      const file = textOf(value, "file_name");
      if (file !== undefined && !isCFamily(extname(file).slice(1))) {
        leaveOut(place, otherLanguage);
        continue;
      }
      const functions = halvesOf(value, codeIn(row, "func_src_before"), codeIn(row, "func_src_after"));
      yield { name: undefined, place, format: "sven", truth: truthOf(value), functions };
    }
  },
};
