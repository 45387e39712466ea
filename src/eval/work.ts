import { normalizeCwe } from "../../core/cwe.js";
import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import { type DatasetInput, readDatasets } from "../inputs/datasets/read.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import type { Item } from "../run/log/format.js";
import { checkNumber, type RunOptions } from "../run/options.js";
import type { Work } from "../run/start.js";
import type { EvalDetails, EvalSettings } from "./about.js";
import { dayOf } from "./dates.js";
import { itemsOf } from "./items.js";
import { evalKind } from "./kind.js";
import { select } from "./select.js";

const MOST_REPEATS = 1000;

/** How much of a benchmark is run, and how it is scored. */
export interface BenchmarkOptions {
  /** Run a seeded sample of this many pairs. A larger sample holds every smaller one of the same seed. */
  readonly limit?: number;
  /** Picks the sample. 0 unless set. */
  readonly seed?: number;
  /** Run only the pairs that are filed under one of these CWEs. */
  readonly cwe?: string | number | readonly (string | number)[];
  /** Run only the pairs whose `date` is this day or later, such as `2026-01-31`. One with no date is left out. */
  readonly since?: string;
  /** Run only the samples in this language, which is also that of any that states none. C and C++ count as one. */
  readonly language?: string;
  /** How often each function is judged. 1 unless set. */
  readonly repeats?: number;
  /** `false` lets agents look up the very pair that they are judging. */
  readonly leakGuard?: boolean;
  /** Score an `unknown` as benign, as some papers do. The run still counts as incomplete. */
  readonly unknownAsBenign?: boolean;
}

/** The flags of `vulmoot eval`. */
export interface EvalOptions extends RunOptions, BenchmarkOptions {}

/** The options that `startRun` takes, which refuses any key that it doesn't know. */
export function runOptionsOf<Options extends BenchmarkOptions>(
  options: Options,
): Omit<Options, keyof BenchmarkOptions> {
  const { limit, seed, cwe, since, language, repeats, leakGuard, unknownAsBenign, ...rest } = options;
  return rest;
}

function cwesOf(option: BenchmarkOptions["cwe"]): string[] | undefined {
  const ids = [option ?? []]
    .flat()
    .flatMap((value) => String(value).split(","))
    .map((value) => {
      const id = normalizeCwe(value);
      if (!id) throw new InputError(`cwe: ${JSON.stringify(value)} is no CWE id, such as CWE-787.`);
      return id;
    });
  return ids.length > 0 ? [...new Set(ids)].sort() : undefined;
}

/** A benchmark as work for the engine. The datasets are streamed, afresh each time that `items` is iterated. */
export function evalWork(datasets: string | readonly DatasetInput[], options: EvalOptions): Work {
  const { limit, seed = 0, repeats = 1, unknownAsBenign, notify = notifyOnStandardError() } = options;
  const paths = [datasets].flat();
  if (paths.length === 0) throw new InputError("Name at least one dataset.");
  if (options.language !== undefined && !(typeof options.language === "string" && options.language.trim()))
    throw new InputError("language: it must be a name, such as python.");
  checkNumber("limit", limit, 1);
  checkNumber("seed", seed, 0);
  checkNumber("repeats", repeats, 1);
  if (repeats > MOST_REPEATS) throw new InputError(`repeats: ${repeats} is more than the limit of ${MOST_REPEATS}.`);
  const since = options.since === undefined ? undefined : dayOf(options.since, "since");
  const settings = { leakGuard: options.leakGuard !== false, seed, limit, cwe: cwesOf(options.cwe), since };
  let files: EvalDetails["datasets"] = [];
  async function* items(): AsyncGenerator<Item> {
    files = [];
    const samples = readDatasets(paths, {
      notify,
      language: options.language,
      onFile: ({ name, format, samples }) => {
        files = [...files, { name, format, samples }];
      },
    });
    for await (const sample of select(samples, settings satisfies EvalSettings, notify)) yield* itemsOf(sample);
  }
  return {
    ...evalKind(settings),
    items: { [Symbol.asyncIterator]: items },
    repeats,
    settings,
    details: (): JsonObject => ({ datasets: files, unknownAsBenign }),
  };
}
