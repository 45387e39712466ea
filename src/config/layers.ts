import { readdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { parseYaml, readYamlFile } from "../io/files/structured.js";
import { suggestion } from "../io/files/validate.js";
import { providerNames } from "../models/settings.js";
import { resolvePaths } from "./paths.js";

/** A config, or part of one, that hasn't been checked. */
export type Draft = Record<string, unknown>;

/** One source of settings: a preset, a file, a flag or an options object. Later layers override earlier ones. */
export interface Layer {
  /** How an error names it: a file, or a flag. */
  readonly origin: string;
  readonly values: Draft;
  /** For a file, the folder at which its paths and globs start. */
  readonly folder?: string;
  /** Set when the user didn't name it: it may then read only this folder, and only local services. */
  readonly confinedTo?: string;
  /** Set when it may have come with the code under review: it may then say only which models answer. */
  readonly modelsOnly?: boolean;
}

const presetFolder = new URL("./presets/", import.meta.url);

export async function presetNames(): Promise<string[]> {
  return (await readdir(presetFolder)).map((file) => file.replace(/\.yaml$/, "")).sort();
}

export async function presetLayer(name: unknown, namedIn: string): Promise<Layer> {
  const names = await presetNames();
  if (typeof name !== "string" || !names.includes(name)) {
    throw new InputError(
      `${namedIn}: preset: "${name}" is not one of ${names.join(", ")}. ${suggestion(String(name), names)}`,
    );
  }
  return { ...(await fileLayer(fileURLToPath(new URL(`${name}.yaml`, presetFolder)))), origin: `preset ${name}` };
}

/** The paths that it names start at `folder`. */
export async function fileLayer(path: string, folder = dirname(resolve(path))): Promise<Layer> {
  const values = (await readYamlFile(path)) ?? {};
  if (typeof values === "string" && values.startsWith("//"))
    throw new InputError(`${path}: a comment starts with #, not //.`);
  if (!isRecord(values)) throw new InputError(`${path}: a config must be a map of keys, such as models and agents.`);
  resolvePaths(values, folder);
  return { origin: path, folder, values };
}

/** `KEY=VALUE` as a layer. The key is dotted, and the value is YAML. */
export function settingLayer(setting: string): Layer & { readonly path: readonly string[] } {
  const [, key = "", text = ""] = /^([^=]*)=(.*)$/s.exec(setting) ?? [];
  const path = key.trim().split(".");
  if (path.includes("")) throw new InputError("--set takes KEY=VALUE, such as debate.maxRounds=3.");
  const origin = `--set ${path.join(".")}`;
  // A model may be called 3.5 or null.
  const value = path.at(-1) === "name" && !/^["']/.test(text) ? text : parseYaml(text, origin);
  const values = path.reduceRight((inner: unknown, name) => ({ [name]: inner }), value) as Draft;
  return { origin, path, values };
}

/** `PROVIDER:NAME`, split at the first colon, as a model entry. `flag` is where it was given. */
export function parseModel(text: string, flag: string): Draft {
  const [provider, ...name] = text.split(":");
  if (name.length > 0) return { provider, name: name.join(":") };
  if (providerNames.some((known) => known === text)) return { provider };
  throw new InputError(
    `${flag}: "${text}" names no provider. Write PROVIDER:NAME, such as ollama:phi4:14b, ` +
      `with one of ${providerNames.join(", ")}.`,
  );
}

function isServiceEntry(path: readonly string[]): boolean {
  return path[0] === "models" ? path.length === 2 : path.length === 1 && path[0] === "embeddings";
}

/**
 * Merges `over` into `under`. `depth` is the length of the key's path when `over` comes from `--set`, and otherwise 0.
 * A model entry is replaced whole, unless `--set` names a key inside it. `null` removes an agent, and with `--set`
 * resets a key to its default. Any other `null` is an empty YAML key, and is ignored.
 */
export function merge(under: unknown, over: unknown, depth = 0, path: readonly string[] = []): unknown {
  if (!isRecord(over) || (isServiceEntry(path) && path.length >= depth)) return over;
  const merged = new Map(Object.entries(isRecord(under) ? under : {}));
  for (const [key, value] of Object.entries(over)) {
    const inner = [...path, key];
    // In extraBody, null is a value: it takes a field out of the request.
    if (value === null && path[0] === "models" && path[2] === "extraBody") {
      merged.set(key, null);
      continue;
    }
    const removes = (inner.length === 2 && inner[0] === "agents") || inner.length === depth;
    if (value === null && removes) merged.delete(key);
    else if (value !== null && value !== undefined) merged.set(key, merge(merged.get(key), value, depth, inner));
  }
  return Object.fromEntries(merged);
}

function namesIn({ values }: Layer, section: string): [string, unknown][] {
  return isRecord(values[section]) ? Object.entries(values[section]) : [];
}

/** Refuses the agent and model names that merging or validation would silently ignore. */
export function checkNames(layers: readonly Layer[]): void {
  const agents = new Set<string>();
  for (const layer of layers) {
    // zod skips this key instead of checking it.
    const section = ["models", "agents"].find((key) => namesIn(layer, key).some(([name]) => name === "__proto__"));
    if (section) throw new InputError(`${layer.origin}: ${section}.__proto__: a name must start with a letter.`);
    for (const [name, agent] of namesIn(layer, "agents")) {
      if (agent === null && !agents.has(name)) {
        const problem = `null removes an agent, but none has this name. ${suggestion(name, [...agents])}`;
        throw new InputError(`${layer.origin}: agents.${name}: ${problem.trim()}`);
      }
      agents.add(name);
    }
  }
}

/** The layer that an error about `path` should name: the last of those that hold the longest part of it. */
export function originOf(layers: readonly Layer[], path: readonly PropertyKey[]): string {
  const depthIn = (value: unknown, depth = 0): number => {
    const key = String(path[depth]);
    return depth < path.length && isRecord(value) && Object.hasOwn(value, key) ? depthIn(value[key], depth + 1) : depth;
  };
  return layers.reduce((best, layer) => (depthIn(layer.values) >= depthIn(best.values) ? layer : best)).origin;
}
