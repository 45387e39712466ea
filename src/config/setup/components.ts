import type { AgentParts } from "../../../agents/agent.js";
import type { Instructions, PromptSet } from "../../../agents/persona.js";
import { placeholdersIn } from "../../../agents/prompt-text.js";
import type { Resources } from "../../../agents/strategies.js";
import type { ChatModel } from "../../../core/chat.js";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { seatName } from "../../../graphs/panel.js";
import type { Embedder } from "../../../knowledge-bases/knowledge-base.js";
import { createPairBase } from "../../../knowledge-bases/pair-base.js";
import { createRuleBase } from "../../../knowledge-bases/rule-base.js";
import { taughtPairs } from "../../../knowledge-bases/vul-rag.js";
import { suggestion } from "../../io/files/validate.js";
import { createEmbedder } from "../../models/embedders.js";
import { createModel } from "../../models/models.js";
import { JUDGE_MODEL, type LoadedConfig } from "../load.js";
import { loadPersona } from "../personas.js";
import type { AgentSettings, Config } from "../schema.js";
import { demandTrust } from "../trust.js";
import { loadPairs, loadRules } from "./knowledge.js";
import type { Supplied } from "./options.js";
import { withPrompts } from "./prompts.js";
import { type BaseName, loadStrategy, type StrategyEntry } from "./strategies.js";

/** An agent's parts, and the settings that they were made from. */
export interface Role extends AgentParts {
  readonly modelName: string;
  readonly context: boolean;
  readonly settings: AgentSettings;
  readonly bases: readonly BaseName[];
  readonly plan: Pick<StrategyEntry, "calls" | "opens" | "hinted" | "lessons" | "showPair" | "sourceDigest">;
}

export interface ComponentOptions {
  readonly notify: Notify;
  readonly instructions?: Instructions | undefined;
  readonly wrapEmbedder?: ((embedder: Embedder) => Embedder) | undefined;
}

/**
 * Makes the models, knowledge bases and roles that a config describes. Each is made when it is first asked for, so a
 * setting that nothing uses needs no key and no trust.
 */
export class Components {
  readonly config: Config;
  readonly knowledge: Pick<Resources, BaseName>;
  readonly embedder: Embedder;
  /** Every role that has been asked for. */
  readonly roles: Role[] = [];
  readonly #loaded: LoadedConfig;
  readonly #supplied: Supplied;
  readonly #notify: Notify;
  readonly #instructions: Instructions | undefined;
  readonly #warned = new Set<string>();
  readonly #models = new Map<string, ChatModel>();

  constructor(
    loaded: LoadedConfig,
    supplied: Supplied,
    { notify, instructions, wrapEmbedder = (embedder) => embedder }: ComponentOptions,
  ) {
    this.config = loaded.config;
    this.#loaded = loaded;
    this.#supplied = supplied;
    this.#notify = notify;
    this.#instructions = instructions;
    const { knowledge, retrieval, embeddings } = this.config;
    this.embedder = supplied.embedder ?? wrapEmbedder(createEmbedder(embeddings, notify));
    const settings = { ...retrieval, embedder: this.embedder, notify };
    const place = (base: BaseName): string => {
      if (retrieval.mode !== "lexical" && !supplied.embedder) this.#trusted("embeddings");
      return this.#trusted("knowledge", base);
    };
    this.knowledge = {
      rules:
        supplied.rules ?? createRuleBase("rules", async () => loadRules(knowledge.rules, place("rules")), settings),
      pairs:
        supplied.pairs ?? createPairBase("pairs", async () => loadPairs(knowledge.pairs, place("pairs")), settings),
    };
  }

  /** The deadlock rule that was passed from code, if any. */
  get onDeadlock(): Supplied["onDeadlock"] {
    return this.#supplied.onDeadlock;
  }

  /** Whether this model has an entry. If not, `default` is the embedded one. */
  hasModel(name: string): boolean {
    return (
      Object.hasOwn(this.config.models, name) ||
      this.#supplied.models.has(name) ||
      (name === "default" && !!this.#supplied.model)
    );
  }

  /** Whether a model is the embedded one only because the user named none. */
  isUnnamed(name: string): boolean {
    return this.settingsOf(name)?.provider === "embedded" && !this.#loaded.chosenModels.has(name);
  }

  /** The model behind a name, or `undefined` for one that came from code. */
  settingsOf(name: string): Config["models"][string] | undefined {
    const replaced = this.#supplied.model && !(name === JUDGE_MODEL && Object.hasOwn(this.config.models, name));
    if (replaced || this.#supplied.models.has(name)) return undefined;
    return this.config.models[name] ?? { provider: "embedded" };
  }

  /** The role of each entry of the config's `agents`, in order, each followed by those of its further samples. */
  async agents(): Promise<Role[]> {
    const roles: Role[] = [];
    for (const [name, settings] of Object.entries(this.config.agents)) {
      const role = await this.role(name, settings);
      roles.push(role, ...this.#furtherSeats(role));
    }
    if (roles.length === 0) throw new InputError(`${this.#place("agents")}: no agent is left. Keep at least one.`);
    return roles;
  }

  /** `promptSets` are the prompts that the role asks with beyond its strategy's. */
  async role(name: string, settings: AgentSettings, promptSets: readonly PromptSet[] = []): Promise<Role> {
    if (this.roles.some((role) => role.name === name)) {
      throw new InputError(`${this.#place("agents", name)}: the protocol has a role of that name. Choose another.`);
    }
    const personaPlace = this.#trusted("agents", name, "persona");
    const given = await loadPersona(settings.persona ?? name, personaPlace);
    const source = this.#supplied.strategies.get(name) ?? settings.strategy ?? "none";
    const entry = await loadStrategy(source, this.#trusted("agents", name, "strategy"), settings.top);
    const { strategy, bases, storedName } = entry;
    const persona = await withPrompts(given, [...(entry.promptSets ?? []), ...promptSets], personaPlace);
    const shows = placeholdersIn(persona.task);
    if (bases.length > 0 && entry.opens !== "maybe" && !shows.includes("knowledge")) {
      throw new InputError(
        `${this.#place("agents", name, "persona")}: its task needs {{knowledge}}, to show what it looks up.`,
      );
    }
    if (settings.context && !shows.includes("context")) {
      throw new InputError(`${this.#place("agents", name, "context")}: its persona's task needs {{context}}.`);
    }
    const modelName = settings.model ?? "default";
    const role: Role = {
      name,
      persona,
      instructions: this.#instructions,
      modelName,
      model: this.#model(modelName, this.#place("agents", name, "model")),
      brief: (inquiry) =>
        strategy(inquiry, { ...this.knowledge, top: settings.top, warn: (message) => this.#warn(message) }),
      context: (settings.context ?? this.config.context) && shows.includes("context"),
      votes: settings.votes,
      tools: settings.tools,
      maxToolCalls: settings.maxToolCalls,
      settings: { ...settings, persona, ...(storedName && { strategy: storedName }) },
      bases,
      plan: entry,
    };
    this.roles.push(role);
    return role;
  }

  /** The knowledge bases that some role may search. */
  bases(): BaseName[] {
    return [...new Set(this.roles.flatMap(({ bases }) => bases))];
  }

  /** Whether a search calls an embedding model. */
  embeds(): boolean {
    return this.config.retrieval.mode !== "lexical" && this.#searched().some((base) => !this.#supplied[base]);
  }

  /** Refuses a hint that no agent would be given. */
  checkHint(): void {
    const isShown = ({ persona, plan }: Role): boolean =>
      plan.opens !== "always" && placeholdersIn(persona.task).some((name) => name === "hint" || name === "focus");
    if (this.config.hint === undefined || this.roles.some((role) => role.plan.hinted || isShown(role))) return;
    throw new InputError(
      `${this.#place("hint")}: no agent can take a hint. Remove it, or use a persona with {{hint}} or {{focus}} in its task.`,
    );
  }

  /** Checks everything that can be checked without a call: trust, samples, and the knowledge files. */
  async check(): Promise<void> {
    for (const { modelName } of this.roles) if (this.settingsOf(modelName)) this.#trusted("models", modelName);
    for (const { name, model } of this.roles) {
      if ((this.config.agents[name]?.samples ?? 1) === 1) continue;
      if (model.identity.temperature !== 0 && model.identity.seed === undefined) continue;
      const place = this.#place("agents", name, "samples");
      this.#warn(`${place}: ${model.label} has temperature 0 or a seed, so the samples may all be the same.`);
    }
    for (const base of this.bases()) await this.knowledge[base].entries?.();
    if (this.roles.some(({ plan }) => plan.lessons))
      await taughtPairs(this.knowledge.pairs, this.#place("knowledge", "pairs"));
  }

  /** Finds the keys, downloads the weights and builds the indexes, so that none of it can fail once calls are paid for. */
  async prepare({ models }: { readonly models: boolean }): Promise<void> {
    await this.check();
    if (models) for (const model of this.#models.values()) await model.prepare?.();
    if (this.embeds()) for (const base of this.#searched()) await this.knowledge[base].search("int main", { top: 1 });
  }

  /** A seat sends the same requests under a name of its own, by which the cache and other runs tell the calls apart. */
  #furtherSeats(role: Role): Role[] {
    const { name, settings } = role;
    const { samples = 1 } = settings;
    const seats = Array.from({ length: samples - 1 }, (_, index) => ({ ...role, name: seatName(name, index + 2) }));
    this.roles.push(...seats);
    return seats;
  }

  /** The bases that are searched in the config's retrieval mode. */
  #searched(): BaseName[] {
    return [...new Set(this.roles.flatMap(({ bases, plan }) => (plan.lessons ? [] : bases)))];
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#notify({ kind: "warning", message });
    this.#warned.add(message);
  }

  #model(name: string, place: string): ChatModel {
    if (name !== "default" && !this.hasModel(name)) {
      const names = ["default", ...Object.keys(this.config.models), ...this.#supplied.models.keys()];
      throw new InputError(`${place}: models has no entry "${name}". ${suggestion(name, names)}`);
    }
    const settings = this.settingsOf(name);
    if (!settings) return this.#supplied.models.get(name) ?? (this.#supplied.model as ChatModel);
    // Entries with the same settings are one model, with one limit on its calls.
    const key = JSON.stringify(settings);
    const model = this.#models.get(key) ?? createModel(settings, this.#notify);
    this.#models.set(key, model);
    return model;
  }

  /** How an error names a key: its file or flag, and its path. */
  #place(...path: string[]): string {
    return `${this.#loaded.originOf(...path)}: ${path.join(".")}`;
  }

  /** The same, after refusing a key that is not trusted. */
  #trusted(...path: string[]): string {
    demandTrust(this.#loaded.untrusted, path.join("."));
    return this.#place(...path);
  }
}
