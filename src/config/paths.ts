import { homedir } from "node:os";
import { resolve } from "node:path";
import { isRecord } from "../../core/json.js";

/** Whether a protocol, persona, strategy or knowledge source is a file, and not the name of a built-in or imported one. */
export function isPath(value: unknown): value is string {
  return typeof value === "string" && /[./\\]/.test(value);
}

/** Whether an embedded model's name is a local file, and not something to download. */
export function isWeightsPath(name: unknown): name is string {
  return typeof name === "string" && !name.startsWith("hf:") && /\.gguf$/i.test(name);
}

/** The module's name, if `source` is the `module:NAME:DIGEST` that a run stores in place of a module's path. */
export function storedModuleName(source: string): string | undefined {
  return /^module:(.+):[\da-f]+$/.exec(source)?.[1];
}

type Visit = (key: string, path: string) => string;

/** Calls `visit` for each path in a config, checked or not, and puts what it returns in that path's place. */
export function mapPaths(config: Record<string, unknown>, visit: Visit): void {
  const members = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : []);
  const map = (owner: unknown, prefix: string, key: string, test: (value: unknown) => value is string): void => {
    if (!isRecord(owner) || owner[key] === undefined) return;
    const one = (value: unknown): unknown => (test(value) ? visit(`${prefix}.${key}`, value) : value);
    owner[key] = Array.isArray(owner[key]) ? owner[key].map(one) : one(owner[key]);
  };
  if (isPath(config.protocol)) config.protocol = visit("protocol", config.protocol);
  if (typeof config.guidance === "string" && config.guidance) config.guidance = visit("guidance", config.guidance);
  for (const [name, agent] of members(config.agents)) {
    for (const key of ["persona", "strategy"]) map(agent, `agents.${name}`, key, isPath);
  }
  for (const key of ["rules", "pairs"]) map(config.knowledge, "knowledge", key, isPath);
  const services = [...members(config.models).map(([name, model]) => [`models.${name}`, model] as const)];
  for (const [prefix, service] of [...services, ["embeddings", config.embeddings] as const]) {
    if (isRecord(service) && service.provider === "embedded") map(service, prefix, "name", isWeightsPath);
  }
}

/** Makes each path in a config absolute, in place. */
export function resolvePaths(config: Record<string, unknown>, folder: string): void {
  mapPaths(config, (_, path) => resolve(folder, path.replace(/^~(?=[/\\])/, homedir())));
}
