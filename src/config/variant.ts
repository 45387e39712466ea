import { isRecord } from "../../core/json.js";
import { type Draft, type Layer, merge, presetLayer } from "./layers.js";
import type { Supplied } from "./setup/options.js";

/** A change to the user's config. It comes after every flag, so that no flag can make two variants the same. */
export interface ConfigVariant {
  readonly origin: string;
  readonly preset?: string | undefined;
  /** The variant's own live objects, which replace those of the options. */
  readonly supplied?: Supplied | undefined;
  /** One with a `path` sets a single key, as `--set` does. */
  readonly layers: readonly (Layer & { readonly path?: readonly string[] })[];
}

/** A merged config, and its layers with the preset first. */
export interface Stack {
  readonly draft: Draft;
  readonly layers: Layer[];
}

function section(draft: Draft, key: string): Draft {
  return isRecord(draft[key]) ? draft[key] : {};
}

/** Switches to another preset. The user's agents and protocol are dropped; their models and other keys are kept. */
function overPreset({ draft, layers }: Stack, preset: Layer): Stack {
  const own = layers.slice(1).reduce((under: Draft, { values }) => merge(under, values) as Draft, {});
  const { agents: _, protocol: __, ...kept } = own;
  const models = section(draft, "models");
  const presetModels = Object.entries(section(preset.values, "models")).map(([name, its]) => [
    name,
    models.default ?? its,
  ]);
  const agentModels = Object.keys(section(preset.values, "agents")).map((name) => [
    name,
    { model: section(section(draft, "agents"), name).model },
  ]);
  const merged = merge(preset.values, { ...kept, agents: Object.fromEntries(agentModels) }) as Draft;
  return {
    draft: { ...merged, models: { ...Object.fromEntries(presetModels), ...models } },
    layers: [...layers, preset],
  };
}

export async function vary(stack: Stack, { origin, preset, layers }: ConfigVariant): Promise<Stack> {
  const same = preset === undefined || preset === stack.draft.preset;
  const base = same ? stack : overPreset(stack, await presetLayer(preset, origin));
  const draft = layers.reduce((under, { values, path }) => merge(under, values, path?.length) as Draft, base.draft);
  return {
    draft: structuredClone({ ...draft, preset: preset ?? stack.draft.preset }),
    layers: [...base.layers, ...layers],
  };
}
