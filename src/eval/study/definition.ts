import type { Callbacks } from "@langchain/core/callbacks/manager";
import { z } from "zod";
import type { ChatModel } from "../../../core/chat.js";
import { InputError } from "../../../core/errors.js";
import { digest, isRecord } from "../../../core/json.js";
import { settingLayer } from "../../config/layers.js";
import { resolvePaths } from "../../config/paths.js";
import { configSchema } from "../../config/schema.js";
import { type ConfigOptions, type Supplied, splitLiveObjects } from "../../config/setup/options.js";
import type { ReviewRunnable } from "../../config/setup/protocols.js";
import type { ConfigVariant } from "../../config/variant.js";
import { datasetFormats } from "../../inputs/datasets/sample.js";
import { validate } from "../../io/files/validate.js";
import { isLangChainModel } from "../../models/langchain.js";
import { type MetricName, metricNames } from "../metrics/score.js";

const text = z.union([z.string(), z.number()]).pipe(z.coerce.string<string | number>().trim().normalize().min(1));

const paperSchema = z.strictObject({
  source: z.string().min(1),
  dataset: z.enum(datasetFormats),
  presets: z.array(z.string()).optional(),
});

/** The values of config keys are checked once they are merged with the user's. */
const configKeys = Object.fromEntries(Object.keys(configSchema.shape).map((key) => [key, z.unknown().optional()]));

const percent = z.number().min(0).max(100);

export const judgedFigureNames = ["pairAccuracy", "bothVulnerable", "bothBenign", "reversed", "errorRate"] as const;

export type JudgedFigureName = (typeof judgedFigureNames)[number];

const variantSchema = z.strictObject({
  ...configKeys,
  name: text,
  model: z.custom(isLangChainModel, "must be a LangChain chat model. Name any other in models.default").optional(),
  graph: z
    .custom<ReviewRunnable>((graph) => isRecord(graph) && "invoke" in graph, "must be a compiled graph")
    .optional(),
  callbacks: z.custom<Callbacks>((given) => typeof given === "object", "must be LangChain callbacks").optional(),
  baseline: z.boolean().optional(),
  preset: z.string().min(1).optional(),
  set: z.union([z.string(), z.array(z.string())]).optional(),
  paper: z.partialRecord(z.enum(metricNames), percent).optional(),
  paperJudged: z.partialRecord(z.enum(judgedFigureNames), percent).optional(),
});

const studySchema = z.strictObject({
  name: text.optional(),
  paper: paperSchema.optional(),
  variants: z.array(variantSchema).min(1, "list at least one"),
});

/**
 * A name, and any of `preset`, config keys, `set` and live objects. `paper` and `paperJudged` hold published figures,
 * in percent. Every other variant is tested against the `baseline` that is nearest to it in tokens.
 */
export type VariantDefinition = z.input<typeof variantSchema> & Readonly<Record<string, unknown>>;

/** Where a study's published figures come from, and the dataset and presets that they go with. */
export type Paper = z.output<typeof paperSchema>;

/** The content of a study file. */
export type StudyDefinition =
  | readonly VariantDefinition[]
  | { readonly name?: string; readonly paper?: Paper; readonly variants: readonly VariantDefinition[] };

export interface Variant {
  readonly name: string;
  /** Its run's folder, inside the study's. */
  readonly folder: string;
  readonly baseline?: boolean | undefined;
  readonly change: ConfigVariant;
  /** Reviews by this graph, and by no config. */
  readonly graph?: ReviewRunnable | undefined;
  /** In place of the study's own. */
  readonly callbacks?: Callbacks | undefined;
  readonly paper?: Partial<Record<MetricName, number>> | undefined;
  readonly paperJudged?: Partial<Record<JudgedFigureName, number>> | undefined;
}

export interface Plan {
  readonly name: string;
  readonly paper?: Paper | undefined;
  readonly variants: readonly Variant[];
}

function slugOf(name: string): string {
  const letters = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (letters.match(/[a-z\d]+/g) ?? []).join("-").slice(0, 60);
}

function folderOf(name: string, earlier: readonly Variant[]): string {
  const slug = slugOf(name);
  const isFree = slug !== "" && !earlier.some(({ folder }) => folder === slug);
  return isFree ? slug : `${slug || "variant"}-${digest(name).slice(0, 8)}`;
}

/**
 * Variants share the replies of models with equal identities, and two objects can look equal and answer differently.
 * So each object's identity gains the name of the first variant that holds it, which `firstHolders` keeps.
 */
function toldApart(
  supplied: Supplied,
  given: Readonly<Record<string, unknown>>,
  name: string,
  firstHolders: Map<unknown, string>,
): Supplied {
  const tagged = (model: ChatModel, object: unknown): ChatModel => {
    const variant = firstHolders.get(object) ?? name;
    firstHolders.set(object, variant);
    return Object.assign(model, { identity: { ...model.identity, variant } });
  };
  const objects = isRecord(given.models) ? given.models : {};
  return {
    ...supplied,
    model: supplied.model && tagged(supplied.model, given.model),
    models: new Map([...supplied.models].map(([key, model]) => [key, tagged(model, objects[key])])),
  };
}

/** Checks a study's form. `place` names it in errors, and its paths are relative to `folder`. */
export function planOf(definition: unknown, source: { name: string; place: string; folder: string }): Plan {
  const { place } = source;
  if (!Array.isArray(definition) && !isRecord(definition))
    throw new InputError(`${place}: a study must be a list of variants, each with a name.`);
  const study = validate(studySchema, Array.isArray(definition) ? { variants: definition } : definition, place);
  const variants: Variant[] = [];
  const firstHolders = new Map<unknown, string>();
  for (const { name, baseline, preset, set = [], paper, paperJudged, graph, callbacks, ...keys } of study.variants) {
    const origin = `${place}: variant ${JSON.stringify(name)}`;
    if (variants.some((other) => other.name === name)) throw new InputError(`${origin} is listed twice.`);
    const settings = [set].flat().map((setting) => {
      if (!/^[^.=]+(\.[^.=]+)*=/.test(setting) || /^\s*preset\s*=/.test(setting))
        throw new InputError(`${origin}: set takes KEY=VALUE, such as debate.maxRounds=3, for any key but preset.`);
      return { ...settingLayer(setting), origin };
    });
    if (graph && (preset !== undefined || settings.length > 0 || Object.keys(keys).length > 0))
      throw new InputError(`${origin}: a graph brings its own agents and models, so it takes no config keys.`);
    const { values, supplied } = splitLiveObjects(keys as ConfigOptions);
    const change = { origin, preset, supplied: toldApart(supplied, keys, name, firstHolders) };
    const layers = [{ origin, values: structuredClone(values) }, ...settings];
    for (const { values } of layers) resolvePaths(values, source.folder);
    variants.push({
      name,
      baseline,
      folder: folderOf(name, variants),
      change: { ...change, layers },
      graph,
      callbacks,
      paper,
      paperJudged,
    });
  }
  return { name: study.name ?? source.name, paper: study.paper, variants };
}
