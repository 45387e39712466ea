import { CERT_LICENCE } from "../inputs/knowledge/readers/cert.js";
import { CWE_LICENCE } from "../inputs/knowledge/readers/cwe.js";

/** Published knowledge, in its makers' repository. */
export interface Upstream {
  /** `owner/name` on GitHub. */
  readonly repository: string;
  readonly commit: string;
  readonly licence: string;
  readonly terms: string;
  /** The folders that each base is made from, by its name. */
  readonly bases: Readonly<Record<string, readonly string[]>>;
  /** Files in those folders that are not wanted, as patterns of git's. */
  readonly without?: readonly string[];
  /** Saved for `eval`, and never imported. */
  readonly testSet?: string;
}

const C = "content/4.sei-cert-c-coding-standard";
const THIRD_PARTY = "The functions in it keep the licences of their own projects.";

export const UPSTREAMS: Readonly<Record<string, Upstream>> = {
  cert: {
    repository: "cmu-sei/secure-coding-standards",
    commit: "70cdaa59f041d14dbc00a6c15e75da30cf710528",
    licence: CERT_LICENCE,
    terms: "Credit Carnegie Mellon University: https://creativecommons.org/licenses/by/4.0/",
    bases: {
      "cert-c": [`${C}/03.rules`],
      "cert-c-recommendations": [`${C}/08.recommendations`],
      "cert-cpp": ["content/5.sei-cert-cpp-coding-standard/3.rules"],
    },
    without: ["*.yml", "*.yaml", "*.json"],
  },
  cwe: {
    repository: "CWE-CAPEC/REST-API-wg",
    commit: "4b510254a62c769fc14f4f08994cc1060f05fade",
    licence: CWE_LICENCE,
    terms: "https://cwe.mitre.org/about/termsofuse.html",
    bases: { cwe: ["json_repo/W", "json_repo/C"] },
    without: ["categories.json", "weaknesses.json"],
  },
  pairvul: {
    repository: "KnowledgeRAG4LLMVulD/KnowledgeRAG4LLMVulD",
    commit: "a1aa63a4c573a00a4430d3402c8eea05d36ad727",
    licence: "MIT",
    terms: THIRD_PARTY,
    bases: { pairvul: ["benchmark/train"], "pairvul-knowledge": ["vulnerability knowledge"] },
    // The older knowledge holds test pairs.
    without: ["*.md", "gpt-*.json"],
    testSet: "benchmark/test",
  },
  sven: {
    repository: "eth-sri/sven",
    commit: "e8449a0d54a5ae0bbdc6bb236330b8c7ec71df57",
    licence: "MIT",
    terms: THIRD_PARTY,
    bases: { sven: ["data_train_val"] },
  },
};
