import { isSourcePath } from "../../inputs/source/language.js";

/** `ignored` files may change along with a fix. A change of `other` code may be the real fix, so it rules a commit out. */
export type Role = "product" | "ignored" | "other";

/** A word of a path: `test_utils/`, `oss-fuzz/` and `TestConnect.c` have one, and `attest.c` has none. */
const NOT_SHIPPED =
  /\b((unit|lib)?test(s|ing|suite|dir|data)?|fuzz(ers?|ing)?|examples?|demos?|bench(es|marks?)?|regress(ion)?)\b/;
/** These count only as a whole folder's name, since `sample.c` and `doc.c` are often part of the product. */
const NOT_SHIPPED_FOLDER = /(^|\/)(docs?|documentation|man|samples?|\.[^/]+)\//i;
const VENDORED = /(^|\/)(vendor(ed)?|(third|3rd)[-_]?party|extern(als?)?|deps|subprojects|contrib|bundled)\//i;
const PROSE =
  /\.(md|txt|rst|adoc|html?|\d)$|(^|\/)(change(s|log)|news|readme|authors|thanks|todo|release.?notes)[^/.]*$/i;

export function roleOf(path: string): Role {
  const words = path.replace(/([a-z])(?=[A-Z])|_|\d+/g, "$1 ").toLowerCase();
  if (NOT_SHIPPED.test(words) || NOT_SHIPPED_FOLDER.test(path) || PROSE.test(path)) return "ignored";
  return isSourcePath(path) && !VENDORED.test(path) ? "product" : "other";
}
