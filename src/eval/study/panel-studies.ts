import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import { JUDGE_MODEL } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import type { Supplied } from "../../config/setup/options.js";
import { budgetStudy } from "./budget-study.js";
import type { StudyDefinition, VariantDefinition } from "./definition.js";

const PRESETS = ["reasonvul", "default"];
const PANEL = ["deductive", "inductive", "abductive"];

/** Pair accuracy, accuracy and F1. */
const TABLE_5: Readonly<Record<string, readonly [number, number, number]>> = {
  "all agents": [40, 69.77, 72.52],
  "without deductive": [35, 64.45, 66.67],
  "without inductive": [31.95, 65.17, 66.45],
  "without abductive": [24.6, 57.47, 59.78],
  "deductive alone": [25.28, 58.16, 60.86],
  "inductive alone": [20.92, 55.06, 59.97],
  "abductive alone": [27.81, 62.18, 62.14],
};

/** Pair accuracy as each agent of `PANEL`, for the models that the paper names exactly enough to recognise. */
const TABLE_1: readonly (readonly [RegExp, readonly number[]])[] = [
  [/llama-?4[-:](scout|17b)/, [15.17, 20.9, 17.41]],
  [/phi-?4(:14b|:latest|$)/, [21.89, 18.41, 17.41]],
  [/devstral(:24b|:latest|-small|$)/, [18.41, 12.94, 13.43]],
  [/gpt-4o(-\d{4}|$)/, [18.41, 12.19, 11.19]],
  [/deepseek(-chat)?-v3-0324/, [19.15, 18.41, 22.14]],
];

function without(names: readonly string[]): Record<string, null> {
  return Object.fromEntries(names.map((name) => [name, null]));
}

/** ReasonVul's table 5, for whatever panel the config has. */
function agents(config: Config): StudyDefinition {
  const panel = Object.keys(config.agents);
  if (panel.length < 2) throw new InputError("The agents study needs a panel of two or more agents.");
  const isPapers = panel.toSorted().join() === PANEL.toSorted().join();
  const variant = (name: string, absent: readonly string[]): VariantDefinition => {
    const figures = isPapers ? TABLE_5[name] : undefined;
    const paper = figures && { pairAccuracy: figures[0], accuracy: figures[1], f1: figures[2] };
    return { name, agents: without(absent), paper };
  };
  const others = (name: string): string[] => panel.filter((other) => other !== name);
  return {
    paper: { source: "ReasonVul, table 5, on PrimeVul's test set", dataset: "primevul", presets: PRESETS },
    variants: [
      variant("all agents", []),
      // Of two agents, one left out is the other alone.
      ...(panel.length > 2 ? panel.map((name) => variant(`without ${name}`, [name])) : []),
      ...panel.map((name) => variant(`${name} alone`, others(name))),
    ],
  };
}

/** ReasonVul's table 1, for whatever models and panel the config has. Entries with the same settings are one model. */
function models(config: Config, supplied: Supplied): StudyDefinition {
  const configured = supplied.model ? [] : Object.keys(config.models).filter((name) => name !== JUDGE_MODEL);
  const settings = configured.map((name) => digest(config.models[name]));
  const distinct = configured.filter((_, index) => settings.indexOf(settings[index] as string) === index);
  const names = new Set([...(supplied.model ? ["default"] : distinct), ...supplied.models.keys()]);
  const panel = Object.keys(config.agents);
  const variants = (names.size > 0 ? [...names] : ["default"]).flatMap((model) => {
    const served = (configured.includes(model) && !supplied.models.has(model) && config.models[model]?.name) || "";
    const figures = TABLE_1.find(([pattern]) => pattern.test(served.toLowerCase()))?.[1];
    return panel.map((agent): VariantDefinition => {
      const pairAccuracy = figures?.[PANEL.indexOf(agent)];
      return {
        name: `${model}${served && served !== model ? ` (${served})` : ""} as ${agent}`,
        agents: { ...without(panel), [agent]: { model } },
        paper: pairAccuracy === undefined ? undefined : { pairAccuracy },
      };
    });
  });
  return { paper: { source: "ReasonVul, table 1, on PairVul", dataset: "pairvul", presets: PRESETS }, variants };
}

type Derive = (config: Config, supplied: Supplied) => StudyDefinition | Promise<StudyDefinition>;

/** The built-in studies whose variants depend on the user's config. The others are files in `studies`. */
export const PANEL_STUDIES: ReadonlyMap<string, Derive> = new Map<string, Derive>([
  ["agents", agents],
  ["budget", budgetStudy],
  ["models", models],
]);
