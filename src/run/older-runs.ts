import { isDeepStrictEqual } from "node:util";
import type { Persona } from "../../agents/persona.js";
import { isRecord } from "../../core/json.js";
import type { LoadedConfig } from "../config/load.js";
import { isPath } from "../config/paths.js";
import { loadPersona } from "../config/personas.js";
import { storedRoleSchema } from "../config/schema.js";
import { packageVersion } from "../io/version.js";
import { createModel } from "../models/models.js";
import { modelSettingsSchema } from "../models/settings.js";
import type { Manifest } from "./log/format.js";

/** Whether another release began the run, so that its built-in prompts and its models' identities may not be today's. */
export function isOlderRun({ startedWith }: Manifest): boolean {
  return startedWith !== packageVersion();
}

function entryOf(entries: unknown, name: string): unknown {
  return isRecord(entries) && Object.hasOwn(entries, name) ? entries[name] : undefined;
}

/** The keys of a persona file that differ from today's defaults. */
async function writtenIn(path: string): Promise<Partial<Persona>> {
  const [persona, defaults] = await Promise.all([loadPersona(path, path), loadPersona({ role: "-" }, path)]);
  const entries = Object.entries(persona);
  return Object.fromEntries(entries.filter(([key, value]) => !isDeepStrictEqual(value, entryOf(defaults, key))));
}

/**
 * Gives each agent the built-in prompts that the run began with, so the same command resumes it after an upgrade. What
 * the user wrote stays as it is now, and so a change to that is still refused.
 */
export async function keepBuiltInPrompts({ config, untrusted }: LoadedConfig, was: Manifest): Promise<void> {
  for (const [name, agent] of Object.entries(config.agents)) {
    const { persona: stored, strategy } = storedRoleSchema.safeParse(entryOf(was.config?.agents, name)).data ?? {};
    if (!was.startedWith && strategy === "whole-pairs" && agent.strategy === "pairs") agent.strategy = strategy;
    const { persona = name } = agent;
    const isFile = typeof persona === "string" && isPath(persona);
    // A path in a config that isn't trusted must not be read before the check that refuses it.
    if (!stored || (isFile && untrusted.length > 0)) continue;
    const own = isFile ? await writtenIn(persona) : typeof persona === "string" ? {} : persona;
    const prompts = (stored.prompts ?? own.prompts) && { ...stored.prompts, ...own.prompts };
    config.agents[name] = { ...agent, persona: { ...stored, ...own, ...(prompts && { prompts }) } };
  }
}

/** The manifest with each service's model identified as today's code would from the settings that the run stored. */
export function withTodaysIdentities(was: Manifest): Manifest {
  const roles = was.roles.map((role) => {
    const settings = modelSettingsSchema.safeParse(entryOf(was.config?.models, role.model)).data;
    if (!settings || settings.provider === "embedded") return role;
    return { ...role, identity: createModel(settings, () => {}).identity };
  });
  return { ...was, roles };
}
