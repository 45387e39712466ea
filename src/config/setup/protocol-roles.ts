import type { Persona } from "../../../agents/persona.js";
import { InputError } from "../../../core/errors.js";
import { loadPersona } from "../personas.js";
import type { Config } from "../schema.js";
import type { Components, Role } from "./components.js";

/** The prompts that a protocol's role needs, whichever persona plays it. */
const ROLE_PROMPTS = ["format", "debate", "earlierRound", "restate"] as const satisfies (keyof Persona)[];

/** A config's agents, for a protocol whose agents have different jobs. Each role is named after a built-in persona. */
export class ProtocolRoles {
  readonly roles: readonly Role[];
  readonly #config: Config;

  private constructor(config: Config, roles: readonly Role[]) {
    this.#config = config;
    this.roles = roles;
  }

  /** With `names`, an agent of another name is refused, since it would never speak. */
  static async of(components: Components, names?: readonly string[]): Promise<ProtocolRoles> {
    const { protocol, agents } = components.config;
    const stray = names && Object.keys(agents).find((name) => !names.includes(name));
    if (stray) {
      throw new InputError(
        `agents.${stray}: the protocol ${protocol} has no such role, only ${names.join(", ")}. Remove it, or begin from preset: ${protocol}.`,
      );
    }
    for (const [name, { samples = 1, votes = true }] of Object.entries(agents)) {
      if (samples === 1 && votes) continue;
      const key = votes ? "samples" : "votes";
      throw new InputError(`agents.${name}.${key}: only a debate takes that key, not the protocol ${protocol}.`);
    }
    return new ProtocolRoles(components.config, await components.agents());
  }

  has(name: string): boolean {
    return this.roles.some((role) => role.name === name);
  }

  /** The agent `name`. Each prompt that its persona leaves at the default is taken from the persona `builtIn`. */
  async agent(name: string, builtIn = name): Promise<Role> {
    const role = this.roles.find((role) => role.name === name);
    if (!role) throw new InputError(`agents: the protocol ${this.#config.protocol} needs an agent named ${name}.`);
    // A stored run spells out every prompt, and must keep them when a later release changes the built-in ones.
    const given = this.#config.agents[name]?.persona;
    const unset = ROLE_PROMPTS.filter((key) => typeof given !== "object" || given[key] === undefined);
    if (unset.length === 0) return role;
    const [defaults, its] = await Promise.all([loadPersona({ role: builtIn }, builtIn), loadPersona(builtIn, builtIn)]);
    // In place, as the run stores this object.
    for (const key of unset) if (role.persona[key] === defaults[key]) role.persona[key] = its[key];
    return role;
  }

  /** The same, for a role that answers in a shape of its own, and so looks nothing up. */
  async speaker(name: string, builtIn = name): Promise<Role> {
    const role = await this.agent(name, builtIn);
    const { tools, strategy = "none" } = role.settings;
    if (tools || strategy !== "none") {
      const key = tools ? "tools" : "strategy";
      throw new InputError(
        `agents.${name}.${key}: the ${builtIn} of ${this.#config.protocol} looks nothing up. Remove that key.`,
      );
    }
    return role;
  }
}
