import type { Persona } from "../../../agents/persona.js";
import { InputError } from "../../../core/errors.js";
import { loadPersona } from "../personas.js";
import type { Config } from "../schema.js";
import type { Components, Role } from "./components.js";

/** The prompts that belong to a seat in a protocol, and not to whoever sits in it. */
const SEAT_PROMPTS = ["format", "debate", "earlierRound", "restate"] as const satisfies (keyof Persona)[];

/** A config's agents, as the parts of a protocol whose roles differ. Each seat is named after a built-in persona. */
export class Seats {
  readonly roles: readonly Role[];
  readonly #config: Config;

  private constructor(config: Config, roles: readonly Role[]) {
    this.#config = config;
    this.roles = roles;
  }

  /** With `names`, an agent of another name is refused, since it would never speak. */
  static async of(components: Components, names?: readonly string[]): Promise<Seats> {
    const { protocol, agents } = components.config;
    const stray = names && Object.keys(agents).find((name) => !names.includes(name));
    if (stray) {
      throw new InputError(
        `agents.${stray}: the protocol ${protocol} has no such role, only ${names.join(", ")}. Remove it, or begin from preset: ${protocol}.`,
      );
    }
    return new Seats(components.config, await components.agents());
  }

  has(name: string): boolean {
    return this.roles.some((role) => role.name === name);
  }

  /** The agent `name`. Where its persona has only the debate's default of a prompt, it gets that of `seat`. */
  async agent(name: string, seat = name): Promise<Role> {
    const role = this.roles.find((role) => role.name === name);
    if (!role) throw new InputError(`agents: the protocol ${this.#config.protocol} needs an agent named ${name}.`);
    // A stored run spells out every prompt, and must keep them when a later release gives the seat others.
    const given = this.#config.agents[name]?.persona;
    const open = SEAT_PROMPTS.filter((key) => typeof given !== "object" || given[key] === undefined);
    if (open.length === 0) return role;
    const [defaults, its] = await Promise.all([loadPersona({ role: seat }, seat), loadPersona(seat, seat)]);
    // In place, as the run stores this object.
    for (const key of open) if (role.persona[key] === defaults[key]) role.persona[key] = its[key];
    return role;
  }

  /** The same, for a role that answers in a shape of its own, and so looks nothing up. */
  async speaker(name: string, seat = name): Promise<Role> {
    const role = await this.agent(name, seat);
    const { tools, strategy = "none" } = role.settings;
    if (tools || strategy !== "none") {
      const key = tools ? "tools" : "strategy";
      throw new InputError(
        `agents.${name}.${key}: the ${seat} of ${this.#config.protocol} looks nothing up. Remove that key.`,
      );
    }
    return role;
  }
}
