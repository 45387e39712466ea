import { spawn } from "node:child_process";
import { once } from "node:events";
import { dataPath } from "./files.js";

export interface RecordedEndpoint {
  readonly url: string;
  /** Config keys that make its three models the three agents. */
  readonly config: { models: Record<string, object>; agents: Record<string, { model: string }> };
  stats(): Promise<Record<string, number>>;
  close(): Promise<void>;
}

/** Starts the endpoint, kept beside the real data, that gives published replies to PairVul's test functions. */
export async function startRecordedEndpoint(latencyMs = 0): Promise<RecordedEndpoint> {
  const script = dataPath("..", "tools", "recorded-endpoint.mjs");
  const child = spawn(process.execPath, [script, "--latency-ms", String(latencyMs)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(child.stdout, "data");
  const url = String(line).match(/http:\S+/)?.[0] as string;
  const model = (name: string) => ({ provider: "openai-compatible", baseUrl: url, name });
  return {
    url,
    config: {
      models: { default: model("gpt-4o"), claude: model("claude"), qwen: model("qwen") },
      agents: { inductive: { model: "claude" }, abductive: { model: "qwen" } },
    },
    stats: async () => (await fetch(new URL("/stats", url))).json() as Promise<Record<string, number>>,
    async close() {
      if (child.kill()) await once(child, "close");
    },
  };
}
