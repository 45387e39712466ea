import type { PromptSet } from "../../../agents/persona.js";
import {
  codePairReference,
  lookUpNothing,
  lookUpPairsAs,
  lookUpRules,
  pairReference,
  type Strategy,
  wholePairReference,
} from "../../../agents/strategies.js";
import { describePrompts } from "../../../agents/vul-rag/describe.js";
import { createVulRag, PAPER, RELEASED, type Variant } from "../../../agents/vul-rag/detect.js";
import { detectPrompts } from "../../../agents/vul-rag/questions.js";
import type { Reference } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { suggestion } from "../../io/files/validate.js";
import { isPath } from "../paths.js";
import { importFunction } from "./own-module.js";
import { checkedStrategy, refuseStoredStrategy } from "./own-strategy.js";
import { defaultPrompts } from "./prompts.js";

export type BaseName = "rules" | "pairs";

/** A model call that a strategy may make. */
export interface StrategyCall {
  /** Every review makes it. */
  readonly certain: boolean;
  /** Its name among the persona's `prompts`. Without one, it is taken to be as long as the agent's opening request. */
  readonly prompt?: string;
}

export interface StrategyEntry {
  readonly strategy: Strategy;
  /** The knowledge bases that it may search, which are checked before a run starts. */
  readonly bases: readonly BaseName[];
  /** How it shows a pair, if it shows pairs as they are found. */
  readonly showPair?: (pair: Pair) => Reference;
  /** Its own calls, or `undefined` for a user's strategy that doesn't say. */
  readonly calls: readonly StrategyCall[] | undefined;
  /** Whether it reaches the opening opinion itself, which spares that call. */
  readonly opens: "always" | "never" | "maybe";
  /** Whether it may read `inquiry.hint`. */
  readonly hinted?: boolean;
  readonly promptSets?: readonly PromptSet[];
  /** How many of the pairs' lessons it tries, if it uses lessons. It ranks them itself, with no embedding model. */
  readonly lessons?: number;
  /** What a run stores in place of a module's path. */
  readonly storedName?: string;
  /** For a function that was passed from code: the digest of its text. */
  readonly sourceDigest?: string;
}

function lookUp(strategy: Strategy, ...bases: BaseName[]): StrategyEntry {
  return { strategy, bases, calls: [], opens: "never" };
}

function pairsEntry(showPair: (pair: Pair) => Reference): StrategyEntry {
  return { ...lookUp(lookUpPairsAs(showPair), "pairs"), showPair };
}

function vulRagEntry(variant: Variant, lessons = variant.tried): StrategyEntry {
  const questions = Array.from({ length: lessons }, () => ["cause", "fix"]).flat();
  return {
    strategy: createVulRag(variant),
    bases: ["pairs"],
    calls: ["purpose", "behaviour", ...questions].map((prompt, index) => ({ prompt, certain: index < 3 })),
    opens: "always",
    hinted: variant.hinted,
    promptSets: [describePrompts, detectPrompts],
    lessons,
  };
}

const detectAsPublished = createVulRag(PAPER);
let vulRagPrompts: ReturnType<typeof defaultPrompts> | undefined;

/** The strategy `vul-rag`, to call from one of your own. It brings the prompts that the agent's persona doesn't have. */
export const vulRag: Strategy = async (inquiry, resources) => {
  vulRagPrompts ??= defaultPrompts([describePrompts, detectPrompts]);
  inquiry.useDefaultPrompts(await vulRagPrompts);
  return detectAsPublished(inquiry, resources);
};

function own(given: Strategy, place: string): StrategyEntry {
  const strategy = checkedStrategy(given, place);
  const { mostCalls } = strategy;
  const calls = mostCalls === undefined ? undefined : Array.from({ length: mostCalls }, () => ({ certain: false }));
  return { strategy, bases: ["rules", "pairs"], calls, opens: "maybe", hinted: true };
}

const BUILT_IN = new Map<string, (top?: number) => StrategyEntry>([
  ["none", () => lookUp(lookUpNothing)],
  ["rules", () => lookUp(lookUpRules, "rules")],
  ["pairs", () => pairsEntry(pairReference)],
  ["whole-pairs", () => pairsEntry(wholePairReference)],
  ["code-pairs", () => pairsEntry(codePairReference)],
  ["vul-rag", (top) => vulRagEntry(PAPER, top)],
  ["vul-rag-released", (top) => vulRagEntry(RELEASED, top)],
]);

/** A strategy from its name, its module's path or its function. The caller has checked that a path is trusted. */
export async function loadStrategy(source: string | Strategy, place: string, top?: number): Promise<StrategyEntry> {
  if (typeof source === "function") return { ...own(source, place), sourceDigest: digest(String(source)).slice(0, 16) };
  if (isPath(source) as boolean) {
    const { exported, storedName } = await importFunction(source, place);
    return { ...own(exported as Strategy, place), storedName };
  }
  const entry = BUILT_IN.get(source);
  if (entry) return entry(top);
  refuseStoredStrategy(source, place);
  const names = [...BUILT_IN.keys()];
  throw new InputError(`${place}: "${source}" is not one of ${names.join(", ")}. ${suggestion(source, names)}`);
}
