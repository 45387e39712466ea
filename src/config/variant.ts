import { isRecord } from "../../core/json.js";
import { type Draft, type Layer, merge, presetLayer } from "./layers.js";

/** A change to the user's config. It comes after every flag, so that no flag can make two variants the same. */
export interface ConfigVariant {
  readonly origin: string;
  readonly preset?: string | undefined;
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

/** The user's panel and protocol belong to the old preset and go with it. Their models and other keys stay. */
function overPreset({ draft, layers }: Stack, preset: Layer): Stack {
  const own = layers.slice(1).reduce((under: Draft, { values }) => merge(under, values) as Draft, {});
  const { agents: _, protocol: __, ...kept } = own;
  const models = section(draft, "models");
  const standIns = Object.entries(section(preset.values, "models")).map(([name, its]) => [name, models.default ?? its]);
  const seats = Object.keys(section(preset.values, "agents")).map((name) => [
    name,
    { model: section(section(draft, "agents"), name).model },
  ]);
  const merged = merge(preset.values, { ...kept, agents: Object.fromEntries(seats) }) as Draft;
  return { draft: { ...merged, models: { ...Object.fromEntries(standIns), ...models } }, layers: [...layers, preset] };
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
