import { InputError } from "../../core/errors.js";
import { digest, isRecord } from "../../core/json.js";
import { isInside } from "../io/files/inside.js";
import { baseUrlOf, isLoopback, keyVariableOf } from "../models/address.js";
import { DEFAULT_MODELS } from "../models/embedded/default-model.js";
import type { ServiceSettings } from "../models/settings.js";
import type { Draft, Layer } from "./layers.js";
import { isWeightsPath, mapPaths } from "./paths.js";
import { type Config, configSchema } from "./schema.js";

/** Something that a setting would have vulmoot do, and that only a config which the user named may ask for. */
export interface UntrustedAction {
  readonly key: string;
  readonly action: string;
  readonly origin: string;
}

/** Each entry is a key, and what it would do. */
function serviceActions(key: string, settings: ServiceSettings): [string, string][] {
  if (settings.provider === "embedded") {
    const { name } = settings;
    // A run stores the default model by its name. That download is vulmoot's own choice, so it needs no trust.
    const isOurs = name === undefined || DEFAULT_MODELS.includes(name);
    return isOurs || isWeightsPath(name) ? [] : [[`${key}.name`, `download ${name}`]];
  }
  const url = baseUrlOf(settings);
  const variable = keyVariableOf(settings);
  const actions: [string, string][] = [];
  if (!isLoopback(url)) actions.push([key, `send code to ${url.host}`]);
  // A local Ollama passes calls to models of such names on to its hosted service.
  else if (/[:-]cloud$/i.test(settings.name ?? "")) actions.push([`${key}.name`, "send code to Ollama's cloud"]);
  if (variable) actions.push([`${key}.apiKeyEnv`, `send the key in ${variable} to ${url.host}`]);
  if (settings.headers) actions.push([`${key}.headers`, `send headers to ${url.host}`]);
  return actions;
}

function actionsOf(config: Draft, folder: string): [string, string][] {
  const models = Object.entries(isRecord(config.models) ? config.models : {});
  const services = [
    ...models.map(([name, model]) => [`models.${name}`, model] as const),
    ["embeddings", config.embeddings] as const,
  ];
  const actions = services.flatMap(([key, settings]) => {
    try {
      return isRecord(settings) ? serviceActions(key, settings as ServiceSettings) : [];
    } catch (error) {
      // Without the untrusted layer, the user's own settings may be too incomplete to name a service.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  mapPaths(structuredClone(config), (key, path) => {
    if (key === "protocol" || key.endsWith(".strategy")) actions.push([key, `load the module ${path}`]);
    else if (!isInside(folder, path)) actions.push([key, `read ${path}, outside its folder`]);
    return path;
  });
  return actions;
}

/** What `config` would do that `own`, the same settings without the untrusted layer, would not. */
export function untrustedActions(config: Config, own: Draft, { origin, confinedTo = "." }: Layer): UntrustedAction[] {
  const granted = new Set(actionsOf(own, confinedTo).map(([, action]) => action));
  return actionsOf(config, confinedTo)
    .filter(([, action]) => !granted.has(action))
    .map(([key, action]) => ({ key, action, origin }));
}

const MODEL_KEYS = [
  ...["provider", "name", "baseUrl", "apiKeyEnv", "price"],
  ...["temperature", "seed", "maxTokens", "contextTokens", "structuredOutput", "tools"],
  ...["concurrency", "requestsPerMinute", "timeoutSeconds", "retries", "retryDelayMs"],
];

/** All that a `modelsOnly` layer may set. A key that the config gains later is refused until it is listed here. */
const MODELS_ONLY_KEYS = new RegExp(
  String.raw`^(\$schema|embeddings|agents\.[^.]+\.model|models\.[^.]+\.(${MODEL_KEYS.join("|")}))$`,
);

/** The keys whose values differ, other than `MODELS_ONLY_KEYS`. `[x]` counts as equal to `x`. */
function changedKeys(now: unknown, own: unknown, key = ""): string[] {
  if (MODELS_ONLY_KEYS.test(key)) return [];
  const before = /^models(\.[^.]+)?$/.test(key) ? (own ?? {}) : own;
  if (!isRecord(now) || !isRecord(before)) return digest([now].flat()) === digest([own].flat()) ? [] : [key];
  return Object.keys({ ...now, ...before }).flatMap((name) =>
    changedKeys(now[name], before[name], key ? `${key}.${name}` : name),
  );
}

/** The settings by which `config` could judge code otherwise than `own`, the same without the untrusted layer. */
export function reviewChanges(config: Config, own: Draft, { origin }: Layer): UntrustedAction[] {
  // Without the untrusted layer, the user's model entries may be incomplete.
  const { models, embeddings: _, ...keys } = own;
  const filled = { ...(configSchema.safeParse(keys).data ?? keys), models };
  const action = 'change how code is judged, and your own "vulmoot init" did not write this config';
  return changedKeys(config, filled).map((key) => ({ key, action, origin }));
}

/** Refuses, if the setting `key` or one inside it is untrusted. Call it before acting on that setting. */
export function demandTrust(untrusted: readonly UntrustedAction[], key: string): void {
  const found = untrusted.find((action) => action.key === key || action.key.startsWith(`${key}.`));
  if (!found) return;
  const remedy = found.origin.endsWith("run.json") ? "with a config of your own" : found.origin;
  throw new InputError(`${found.origin}: ${found.key} would ${found.action}. To allow that, pass --config ${remedy}.`);
}
