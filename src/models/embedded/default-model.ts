import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { DownloadError } from "./hub.js";
import { ensureWeights } from "./weights.js";

/** Best first. All are under Apache-2.0. */
export const DEFAULT_MODELS: readonly string[] = [
  "hf:Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf",
  "hf:Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF/qwen2.5-coder-1.5b-instruct-q4_k_m.gguf",
  "HuggingFaceTB/SmolLM2-360M-Instruct",
];

/**
 * The name of the model that will speak, with its weights on disk. A given name never falls back. With none, it is
 * the best default that is here or can be downloaded.
 */
export async function resolveEmbeddedName(name: string | undefined, notify: Notify): Promise<string> {
  if (name !== undefined) {
    await ensureWeights(name, notify);
    return name;
  }
  const failures: DownloadError[] = [];
  for (const candidate of DEFAULT_MODELS) {
    try {
      await ensureWeights(candidate, notify);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failures.push(error);
      continue;
    }
    if (failures[0]) notify({ kind: "warning", message: `${failures[0].message} Using the smaller ${candidate}.` });
    return candidate;
  }
  throw new InputError(
    `${failures[0]?.message} No smaller model could be downloaded either: set HF_ENDPOINT to a mirror, or name a .gguf file or another provider.`,
    { cause: new AggregateError(failures) },
  );
}
