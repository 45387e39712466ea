import { InputError } from "../../core/errors.js";
import type { ServiceSettings } from "./settings.js";

const HOMES: Partial<Record<ServiceSettings["provider"], { readonly url: string; readonly keyVariable?: string }>> = {
  openai: { url: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" },
  ollama: { url: "http://localhost:11434/v1" },
  openrouter: { url: "https://openrouter.ai/api/v1", keyVariable: "OPENROUTER_API_KEY" },
  deepseek: { url: "https://api.deepseek.com", keyVariable: "DEEPSEEK_API_KEY" },
  anthropic: { url: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY" },
  gemini: { url: "https://generativelanguage.googleapis.com/v1beta/openai", keyVariable: "GEMINI_API_KEY" },
  jina: { url: "https://api.jina.ai/v1", keyVariable: "JINA_API_KEY" },
};

const AZURE_ORIGIN = /^https:\/\/[^/]+\.(openai|cognitiveservices|services\.ai)\.azure\.com$/;

/** The path that is meant by a bare host. */
const USUAL_PATHS: Partial<Record<ServiceSettings["provider"], string>> = { ollama: "/v1", azure: "/openai/v1" };

/** The service's address, with any user info and query that it was given. It may hold secrets. */
export function baseUrlOf({ provider, baseUrl = HOMES[provider]?.url }: ServiceSettings): URL {
  if (baseUrl === undefined || !URL.canParse(baseUrl)) {
    throw new InputError(`Provider ${provider} needs a baseUrl, such as http://127.0.0.1:8000/v1.`);
  }
  const url = new URL(baseUrl);
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|embeddings)$/, "");
  url.pathname = path || (USUAL_PATHS[provider] ?? "");
  url.hash = "";
  return url;
}

/** The variable whose key is sent. A provider's usual variable counts only at that provider's own host. */
export function keyVariableOf(settings: ServiceSettings): string | undefined {
  if (settings.provider === "embedded") return undefined;
  if (settings.apiKeyEnv !== undefined) return settings.apiKeyEnv;
  const { origin } = baseUrlOf(settings);
  if (settings.provider === "azure") return AZURE_ORIGIN.test(origin) ? "AZURE_OPENAI_API_KEY" : undefined;
  const home = HOMES[settings.provider];
  return home && new URL(home.url).origin === origin ? home.keyVariable : undefined;
}

/** Whether an address is on this machine. */
export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}
