import { resolve, sep } from "node:path";
import type { Layer } from "../config/layers.js";
import { loadConfig } from "../config/load.js";
import { type FoundConfig, splitOptions } from "../config/setup/options.js";
import { type RunOptions, splitRunOptions } from "../run/options.js";
import { describesRun } from "../run/prepare.js";
import type { ScopeOptions } from "./scope.js";

type Globs = Pick<ScopeOptions, "include" | "exclude">;

/** The config's globs with the flags': `--include` replaces its list, and `--exclude` adds to it. */
export async function globsOf(flags: Globs, options: RunOptions & FoundConfig, resumed?: Layer): Promise<Globs> {
  if (options.graph) return flags;
  const { sources } = await splitOptions(splitRunOptions(options).config);
  const { config, originOf } = await loadConfig({ ...sources, stored: describesRun(sources) ? undefined : resumed });
  const configured = (key: keyof Globs): string[] => {
    const { folder } = sources.layers.find(({ origin }) => origin === originOf(key)) ?? {};
    // A glob with a slash also starts at the config's folder, wherever the scan does.
    return [config[key] ?? []]
      .flat()
      .flatMap((glob) => (folder && /\/./.test(glob) ? [glob, resolve(folder, glob).replaceAll(sep, "/")] : glob));
  };
  return {
    include: flags.include?.length ? flags.include : configured("include"),
    exclude: [...configured("exclude"), ...(flags.exclude ?? [])],
  };
}
