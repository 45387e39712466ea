import { structuredPatch } from "diff";
import { linesOf } from "../../../core/lines.js";

/** The hunks that turn a pair's vulnerable half into its fixed one, without file names or line numbers. */
export function patchOf({ vulnerable, fixed }: { readonly vulnerable: string; readonly fixed: string }): string {
  const [before = "", after = ""] = [vulnerable, fixed].map((code) => `${linesOf(code).join("\n")}\n`);
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: 3 });
  return hunks.flatMap(({ lines }) => ["@@", ...lines]).join("\n");
}
