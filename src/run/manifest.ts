import { join } from "node:path";
import type { ChatModel } from "../../core/chat.js";
import { CallError, InputError } from "../../core/errors.js";
import { digest, isRecord, type JsonObject } from "../../core/json.js";
import type { Layer } from "../config/layers.js";
import { loadPersona } from "../config/personas.js";
import { type Config, configSchema, storedRoleSchema } from "../config/schema.js";
import type { Components, Role } from "../config/setup/components.js";
import { packageVersion } from "../io/version.js";
import { MASK, redactUrl, scrubJson, writtenSecretsOf } from "../models/secrets.js";
import type { ServiceSettings } from "../models/settings.js";
import { FORMAT_VERSION, MANIFEST_FILE, type Manifest } from "./log/format.js";
import { isOlderRun, withTodaysIdentities } from "./older-runs.js";

function withoutSecrets(settings: ServiceSettings): unknown {
  const headers = settings.headers && Object.fromEntries(Object.keys(settings.headers).map((name) => [name, MASK]));
  const scrubbed = {
    ...(scrubJson(settings, writtenSecretsOf(settings)) as ServiceSettings),
    ...(headers && { headers }),
  };
  return settings.baseUrl === undefined ? scrubbed : { ...scrubbed, baseUrl: redactUrl(settings.baseUrl) };
}

/** The config as a run keeps it: personas in place, the embedded model's real name, and no secret. */
function storedConfig(components: Components): Pick<Manifest, "config" | "extraRoles"> {
  const { config, roles } = components;
  const models = new Map(Object.keys(config.models).map((name) => [name, components.settingsOf(name)]));
  for (const { modelName, model } of roles) {
    const settings = components.settingsOf(modelName);
    if (settings?.provider === "embedded") models.set(modelName, { ...settings, name: model.identity.name as string });
  }
  const settingsOf = (wanted: boolean): JsonObject =>
    Object.fromEntries(
      roles
        .filter(({ name }) => Object.hasOwn(config.agents, name) === wanted)
        .map(({ name, settings }) => [name, settings]),
    );
  const stored = {
    ...config,
    models: Object.fromEntries(
      [...models].flatMap(([name, settings]) => (settings ? [[name, withoutSecrets(settings)]] : [])),
    ),
    embeddings: withoutSecrets(config.embeddings),
    agents: settingsOf(true),
  };
  return { config: stored as JsonObject, extraRoles: settingsOf(false) };
}

type StoredRole = Manifest["roles"][number];

export function describeRole({ name, modelName, model, plan }: Role, components: Components): StoredRole {
  const { label, identity, contextTokens, maxTokens, price } = model;
  return {
    name,
    model: modelName,
    ...{ label, identity, contextTokens, maxTokens, price },
    ...(identity.provider === "embedded" && { named: !components.isUnnamed(modelName) }),
    strategyFunction: plan.sourceDigest,
  };
}

export type Particulars = Pick<
  Manifest,
  "command" | "repeats" | "inputs" | "settings" | "details" | "forkOf" | "edits"
>;

/** `components` is absent for a user's own graph. `knowledge` spares opening the bases when their digests are known. */
export async function describeRun(
  particulars: Particulars,
  components?: Components,
  knowledge?: JsonObject,
): Promise<Manifest> {
  const identities = knowledge
    ? []
    : await Promise.all(
        (components?.bases() ?? []).map(async (base) => [base, await components?.knowledge[base].identity()]),
      );
  const roles = components?.roles.map((role) => describeRole(role, components)) ?? [];
  const manifest: Manifest = {
    format: FORMAT_VERSION,
    version: packageVersion(),
    startedWith: packageVersion(),
    createdAt: new Date().toISOString(),
    ...particulars,
    roles,
    knowledge: knowledge ?? Object.fromEntries(identities),
    ...(components && storedConfig(components)),
  };
  return JSON.parse(JSON.stringify(manifest));
}

/** A run's config as a layer. The run may be a stranger's. */
export function storedLayer(folder: string, { config }: Manifest): Layer | undefined {
  return config && { origin: join(folder, MANIFEST_FILE), values: structuredClone(config), confinedTo: folder };
}

/** Stand-ins for a run's models: they have the sizes that shaped its requests, and can't be called. */
export function absentModels({ roles }: Manifest): Map<string, ChatModel> {
  return new Map(
    roles.map(({ model, name: _, ...description }): [string, ChatModel] => {
      const message = `${description.label} was passed from code, and must be passed again to be called.`;
      return [
        model,
        { ...description, complete: () => Promise.reject(new CallError("failed", message, { fatal: true })) },
      ];
    }),
  );
}

/** A stored config, with the default of each key that the schema has gained since. */
export function currentConfig({ config }: Manifest): Record<string, unknown> {
  const { models, embeddings, agents, ...keys } = config ?? {};
  return config ? { ...(configSchema.safeParse(keys).data ?? keys), models, embeddings, agents } : {};
}

async function currentRole(stored: unknown): Promise<object> {
  const role = storedRoleSchema.safeParse(stored).data;
  return role?.persona ? { ...role, persona: await loadPersona(role.persona, MANIFEST_FILE) } : (stored as object);
}

/** The keys of a config that decide what a search finds. */
export function searchSettings({ knowledge, retrieval, embeddings }: Record<string, unknown> | Config): unknown {
  const { provider, name } = isRecord(embeddings) ? embeddings : ({} as Record<string, unknown>);
  return { knowledge, retrieval, provider, name };
}

/** All that shapes a run's requests and decisions. Addresses, keys, limits, prices and paths are not in it. */
async function decisiveSettings(manifest: Manifest): Promise<unknown> {
  const { command, repeats, settings, config, extraRoles, knowledge } = manifest;
  const {
    models,
    embeddings,
    knowledge: sources,
    preset,
    $schema,
    include,
    exclude,
    agents,
    ...protocol
  } = currentConfig(manifest);
  // A user's own graph shows its agents only as they speak, and each is compared then.
  const roles = config ? manifest.roles : [];
  const seats = roles.map(async ({ name, identity, contextTokens }) => {
    const own = await currentRole({ ...(agents as JsonObject), ...extraRoles }[name]);
    return [name, { ...own, model: { ...identity, contextTokens } }];
  });
  const order = roles.map(({ name }) => name).join(", ");
  return {
    command,
    repeats,
    ...settings,
    ownGraph: !config,
    ...protocol,
    panel: order,
    agents: Object.fromEntries(await Promise.all(seats)),
    knowledge: config && knowledge,
  };
}

type Wording = (was: string, now: string) => string;

function differences(was: unknown, now: unknown, path: string, wording: Wording, briefly: string): string[] {
  if (isRecord(was) && isRecord(now)) {
    return [...new Set([...Object.keys(was), ...Object.keys(now)])].flatMap((key) =>
      differences(was[key], now[key], path ? `${path}.${key}` : key, wording, briefly),
    );
  }
  const [before = "unset", after = "unset"] = [was, now].map((value) => JSON.stringify(value));
  if (before === after) return [];
  return [`${path} ${before.length + after.length > 160 ? briefly : wording(before, after)}`];
}

/** A run can't be resumed with what was given. */
export class OtherRun extends InputError {}

export function refuseResuming(folder: string, changes: readonly string[]): never {
  const more = changes.length > 3 ? `; and ${changes.length - 3} more` : "";
  throw new OtherRun(
    `${folder} can't be resumed with other requests or decisions: ${changes.slice(0, 3).join("; ")}${more}. Undo that, or use a new --out.`,
  );
}

const since: Wording = (before, after) => `was ${before} and is now ${after}`;

/** The first release didn't store a function's digest. */
function changedFunction(was: StoredRole, now: StoredRole | undefined): string[] {
  const changed = was.strategyFunction && now?.strategyFunction && was.strategyFunction !== now.strategyFunction;
  return changed ? [`agents.${was.name}.strategy is another function`] : [];
}

/** How an agent of a user's own graph differs from the one in `run`. Another release has other built-in prompts. */
export async function roleChanges(run: Manifest, was: StoredRole, now: StoredRole): Promise<string[]> {
  const [before, after] = await Promise.all(
    [was, now].map(async ({ identity, contextTokens, settings, knowledge }) => ({
      ...(await currentRole(settings)),
      model: { ...identity, contextTokens },
      ...(isOlderRun(run) && { persona: undefined }),
      knowledge,
    })),
  );
  return [...differences(before, after, `agents.${was.name}`, since, "has changed"), ...changedFunction(was, now)];
}

/** Whatever would make a worker's requests or decisions differ from those of the run that it is to serve. */
export async function mismatches(run: Manifest, worker: Manifest): Promise<string[]> {
  const wording: Wording = (wanted, own) => `is ${wanted} in the run and ${own} at the worker`;
  return differences(await decisiveSettings(run), await decisiveSettings(worker), "", wording, "differs");
}

export async function checkResumable(folder: string, was: Manifest, now: Manifest): Promise<void> {
  const changes = differences(
    await decisiveSettings(isOlderRun(was) ? withTodaysIdentities(was) : was),
    await decisiveSettings(now),
    "",
    since,
    "has changed",
  );
  if (now.forkOf && digest([was.edits]) !== digest([now.edits])) changes.push("the edited opinions have changed");
  for (const role of was.roles)
    changes.push(
      ...changedFunction(
        role,
        now.roles.find(({ name }) => name === role.name),
      ),
    );
  if (changes.length > 0) refuseResuming(folder, changes);
}
