import type { JsonObject } from "../../core/json.js";
import type { Components, Role } from "../config/setup/components.js";
import { panelOf } from "../config/setup/panel.js";
import type { Manifest } from "./log/format.js";
import { describeRole, refuseResuming, roleChanges } from "./manifest.js";
import type { Layer } from "./seam/layer.js";

type StoredRole = Manifest["roles"][number];

export interface GraphAgentsOptions {
  /** Whether a model may be loaded. */
  readonly live: boolean;
  /** Throws if the run can't use this agent. */
  readonly check?: ((components: Components, role: Role) => void) | undefined;
  /** Stores the manifest, which has gained an agent. */
  readonly save: () => Promise<void>;
}

/**
 * A compiled graph doesn't show its agents, so this layer names each in the manifest before its first call. It refuses
 * one that differs from the agent of that name with which the run began.
 */
export function graphAgents(folder: string, manifest: Manifest, { live, check, save }: GraphAgentsOptions): Layer {
  const met = new WeakMap<Role, Promise<void>>();
  /** The place in its panel of each agent that has been seen since the run was last started. */
  const seats = new Map<StoredRole, number>();
  let queue: Promise<unknown> = Promise.resolve();

  async function add(components: Components, role: Role): Promise<void> {
    check?.(components, role);
    // Which embedded model is the default is known only once it is loaded.
    if (live && role.model.identity.provider === "embedded") await role.model.prepare?.();
    const identities = role.bases.map(async (base) => [base, await components.knowledge[base].identity()]);
    const knowledge: JsonObject = Object.fromEntries(await Promise.all(identities));
    const now: StoredRole = JSON.parse(
      JSON.stringify({ ...describeRole(role, components), settings: role.settings, knowledge }),
    );
    const namesakes = await Promise.all(
      manifest.roles
        .filter(({ name }) => name === role.name)
        .map(async (was) => ({ was, changes: await roleChanges(manifest, was, now) })),
    );
    const same = namesakes.find(({ changes }) => changes.length === 0)?.was;
    // Agents of two panels may share a name, so only one that is not accounted for can have been replaced.
    const replaced = namesakes.find(({ was }) => !seats.has(was));
    if (!same && replaced) refuseResuming(folder, replaced.changes);
    if (same && seats.has(same) && now.named !== false) return;
    seats.set(same ? Object.assign(same, { named: now.named, price: now.price }) : now, components.roles.indexOf(role));
    if (!same) manifest.roles.push(now);
    if (manifest.roles.every((one) => seats.has(one)))
      manifest.roles.sort((a, b) => (seats.get(a) ?? 0) - (seats.get(b) ?? 0));
    manifest.knowledge = { ...knowledge, ...manifest.knowledge };
    await save();
  }

  return async (call, next) => {
    const components = call.step.kind === "model" ? panelOf(call.step.model) : undefined;
    const role = components?.roles.find(({ name }) => name === call.place.agent);
    if (components && role) {
      const adding = met.get(role) ?? queue.then(() => add(components, role));
      if (!met.has(role)) queue = adding.catch(() => {});
      met.set(role, adding);
      await adding;
    }
    return next(call);
  };
}
