import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

function xdgFolder(variable: string, fallback: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), "vulmoot");
}

/** Holds what can be made again: replies, indexes, weights. */
export function cacheFolder(): string {
  return xdgFolder("XDG_CACHE_HOME", ".cache");
}

export function indexesFolder(): string {
  return join(cacheFolder(), "indexes");
}

/** Holds what the user imported. */
export function dataFolder(): string {
  return xdgFolder("XDG_DATA_HOME", join(".local", "share"));
}

export function modelsFolder(): string {
  return process.env.VULMOOT_MODELS || join(cacheFolder(), "models");
}
