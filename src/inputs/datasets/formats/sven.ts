import { isCFamily } from "../../../../core/language.js";
import { hasField } from "../../../io/files/fields.js";
import { codeIn, truthOf } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { halvesOf, otherLanguage, statedLanguage } from "../language.js";

export const sven: Format = {
  name: "sven",
  columns: ["func_src_before", "func_src_after"],
  fits: (first) => hasField(first, "func_src_before", "func_src_after"),
  async *read(records, { leaveOut, language: wanted }): AsyncGenerator<Draft> {
    for await (const row of records) {
      const { value, place } = row;
      const language = statedLanguage(value) ?? wanted ?? "c";
      // Published scores are on its C and C++ part, so the rest is read only when it is asked for.
      if (wanted === undefined && !isCFamily(language)) {
        leaveOut(place, otherLanguage);
        continue;
      }
      const functions = halvesOf(value, codeIn(row, "func_src_before"), codeIn(row, "func_src_after"), language);
      yield { name: undefined, place, format: "sven", truth: truthOf(value), functions };
    }
  },
};
