import { quote } from "./prompt-text.js";
import type { Strategy } from "./strategies.js";

/** The nearest pairs as code alone. Their CWE, description and id would be knowledge that code-level RAG lacks. */
export const lookUpCodePairs: Strategy = async (inquiry, { pairs, top = 1 }) => ({
  references: (await inquiry.search(pairs, inquiry.subject.code, top)).map(
    ({ id, vulnerable, fixed, language = "c" }) => ({
      id,
      text: `While it was vulnerable:\n${quote(vulnerable.trimEnd(), language)}\nAfter its fix:\n${quote(fixed.trimEnd(), language)}`,
    }),
  ),
});
