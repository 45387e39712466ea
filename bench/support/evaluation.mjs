// The `vulmoot eval` that the benchmark measures.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { COMMAND, measured } from "./processes.mjs";

export const IN_FLIGHT = 32;

/** The script and flags of the endpoint that answers with published replies. */
export function recordedEndpoint({ data }, latencyMs) {
  return [resolve(data, "..", "tools", "recorded-endpoint.mjs"), "--latency-ms", String(latencyMs), "--minutes", "600"];
}

/** Imports PairVul's training pairs, and gives the path of a config that uses them. */
export async function prepareConfig({ data, folder }, url) {
  const training = resolve(data, "pairvul", "train");
  await measured("kb import", [COMMAND, "kb", "import", training, "--name", "pairvul"], folder);
  const model = (name) => ({ provider: "openai-compatible", baseUrl: url, name });
  const config = {
    models: { default: model("gpt-4o"), claude: model("claude"), qwen: model("qwen") },
    agents: { inductive: { model: "claude" }, abductive: { model: "qwen" } },
    knowledge: { pairs: "pairvul" },
    retrieval: { mode: "lexical" },
  };
  const path = join(folder, "config.json");
  writeFileSync(path, JSON.stringify(config));
  return path;
}

/** Gives the arguments that evaluate a dataset into `out`. */
export async function prepareEvaluation(setting, url) {
  const flags = ["--config", await prepareConfig(setting, url), "--concurrency", String(IN_FLIGHT), "--format", "json"];
  return (dataset, out) => [COMMAND, "eval", dataset, "--out", out, ...flags];
}
