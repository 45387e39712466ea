import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { z } from "zod";
import type { Strategy } from "../../../agents/strategies.js";
import type { ChatModel } from "../../../core/chat.js";
import { isRecord } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { DeadlockRule, DeadlockRuleName } from "../../../graphs/deadlock.js";
import type { Pair, Rule } from "../../../knowledge-bases/entries.js";
import type { Embedder, KnowledgeBase } from "../../../knowledge-bases/knowledge-base.js";
import { fromLangChainEmbeddings, fromLangChainModel, isLangChainModel } from "../../models/langchain.js";
import type { EmbeddingSettings, ModelSettings } from "../../models/settings.js";
import { foundLayer } from "../find.js";
import { type Draft, fileLayer, type Layer } from "../layers.js";
import type { ConfigSources } from "../load.js";
import { type AgentSettings, type configSchema, SUPPLIED_FUNCTION } from "../schema.js";

type FileKeys = Omit<
  z.input<typeof configSchema>,
  "$schema" | "models" | "agents" | "knowledge" | "embeddings" | "debate" | "include" | "exclude"
>;
type DebateKeys = NonNullable<z.input<typeof configSchema>["debate"]>;

/** Every key of a config file, where code may also pass live objects, and the flags that shape a config. */
export interface ConfigOptions extends FileKeys {
  /** A config file, which this trusts. The other options go over it. */
  readonly config?: string;
  /** Replaces every chat model: a LangChain model, a model entry, or `PROVIDER:NAME`. */
  readonly model?: BaseChatModel | ModelSettings | string;
  readonly baseUrl?: string;
  /** `KEY=VALUE` settings, applied last. */
  readonly set?: readonly string[];
  readonly models?: Readonly<Record<string, BaseChatModel | ModelSettings>>;
  readonly agents?: Readonly<
    Record<string, (Omit<AgentSettings, "strategy"> & { readonly strategy?: string | Strategy }) | null>
  >;
  readonly knowledge?: {
    readonly rules?: string | readonly string[] | KnowledgeBase<Rule>;
    readonly pairs?: string | readonly string[] | KnowledgeBase<Pair>;
  };
  readonly debate?: Omit<DebateKeys, "onDeadlock"> & { readonly onDeadlock?: DeadlockRuleName | DeadlockRule };
  readonly embeddings?: EmbeddingsInterface | EmbeddingSettings;
  /** Gets warnings and download progress. Unless set, they go to standard error. */
  readonly notify?: Notify;
}

/** What only the command adds: it also takes a config that it finds. */
export interface FoundConfig {
  /** `true` finds it with `foundLayer`. A function replaces that search. */
  readonly findConfig?: boolean | (() => Promise<Layer | undefined>);
}

/** The live objects among the options, which no config can hold. */
export interface Supplied {
  /** Replaces every model that isn't in `models`. */
  readonly model?: ChatModel | undefined;
  readonly models: ReadonlyMap<string, ChatModel>;
  readonly strategies: ReadonlyMap<string, Strategy>;
  readonly onDeadlock?: DeadlockRule | undefined;
  readonly embedder?: Embedder | undefined;
  readonly rules?: KnowledgeBase<Rule> | undefined;
  readonly pairs?: KnowledgeBase<Pair> | undefined;
}

function has<Value>(value: unknown, method: keyof Value): value is Value {
  return isRecord(value) && typeof value[method as string] === "function";
}

/** Separates the live objects from the plain values. Unknown keys stay in `values`, for validation to name. */
export function splitLiveObjects({ model, ...keys }: ConfigOptions): { values: Draft; supplied: Supplied } {
  const values: Draft = { ...keys };
  const models = new Map<string, ChatModel>();
  const strategies = new Map<string, Strategy>();
  if (isRecord(keys.models)) {
    const entries = Object.entries(keys.models);
    for (const [name, entry] of entries) if (isLangChainModel(entry)) models.set(name, fromLangChainModel(entry));
    values.models = Object.fromEntries(entries.filter(([name]) => !models.has(name)));
  }
  if (isRecord(keys.agents)) {
    const agents = Object.entries(keys.agents).map(([name, agent]) => {
      if (typeof agent?.strategy !== "function") return [name, agent];
      strategies.set(name, agent.strategy);
      return [name, { ...agent, strategy: SUPPLIED_FUNCTION }];
    });
    values.agents = Object.fromEntries(agents);
  }
  const rules = has<KnowledgeBase<Rule>>(keys.knowledge?.rules, "search") ? keys.knowledge.rules : undefined;
  const pairs = has<KnowledgeBase<Pair>>(keys.knowledge?.pairs, "search") ? keys.knowledge.pairs : undefined;
  if (rules || pairs)
    values.knowledge = { ...keys.knowledge, ...(rules && { rules: null }), ...(pairs && { pairs: null }) };
  const embedder = has<EmbeddingsInterface>(keys.embeddings, "embedQuery")
    ? fromLangChainEmbeddings(keys.embeddings)
    : undefined;
  if (embedder) values.embeddings = null;
  const onDeadlock = typeof keys.debate?.onDeadlock === "function" ? keys.debate.onDeadlock : undefined;
  if (onDeadlock) values.debate = { ...keys.debate, onDeadlock: SUPPLIED_FUNCTION };
  const live = isLangChainModel(model) ? fromLangChainModel(model) : undefined;
  return { values, supplied: { model: live, models, strategies, onDeadlock, embedder, rules, pairs } };
}

function mergeSupplied(under: Supplied, over: Supplied | undefined): Supplied {
  if (!over) return under;
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined)),
    models: new Map([...(over.model ? [] : under.models), ...over.models]),
    strategies: new Map([...under.strategies, ...over.strategies]),
  };
}

/** Sorts options into the layers of a config and the live objects. A study variant's objects replace the options'. */
export async function splitOptions(
  options: ConfigOptions & FoundConfig,
  variant?: Supplied,
): Promise<{ sources: ConfigSources; supplied: Supplied }> {
  const { config, findConfig, preset, baseUrl, set, notify: _, ...keys } = options;
  const { values, supplied } = splitLiveObjects(keys);
  const find = findConfig === true ? foundLayer : findConfig;
  const file = config === undefined ? find && (await find()) : await fileLayer(config);
  const given: Layer[] = Object.values(values).some((value) => value !== undefined)
    ? [{ origin: "options", values }]
    : [];
  return {
    sources: {
      preset,
      layers: [...(file ? [file] : []), ...given],
      model: supplied.model ? undefined : (options.model as string | Draft),
      baseUrl,
      set,
    },
    supplied: mergeSupplied(supplied, variant),
  };
}
