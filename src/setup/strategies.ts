import { lookUpNothing, lookUpPairs, lookUpRules, type Strategy } from "../../agents/strategies.js";
import { InputError } from "../../core/errors.js";
import { suggestion } from "../files/validate.js";

export type BaseName = "rules" | "pairs";

export interface StrategyEntry {
  readonly strategy: Strategy;
  /** The knowledge bases that it may search, which are checked before a run starts. */
  readonly bases: readonly BaseName[];
}

const BUILT_IN: ReadonlyMap<string, StrategyEntry> = new Map<string, StrategyEntry>([
  ["none", { strategy: lookUpNothing, bases: [] }],
  ["rules", { strategy: lookUpRules, bases: ["rules"] }],
  ["pairs", { strategy: lookUpPairs, bases: ["pairs"] }],
]);

export async function loadStrategy(source: string | Strategy, place: string): Promise<StrategyEntry> {
  if (typeof source === "function") return { strategy: source, bases: ["rules", "pairs"] };
  const entry = BUILT_IN.get(source);
  if (entry) return entry;
  const names = [...BUILT_IN.keys()];
  throw new InputError(`${place}: "${source}" is not one of ${names.join(", ")}. ${suggestion(source, names)}`);
}
