import { statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { PRIVATE_FILE, writeUserFile } from "../../core/write-file.js";
import { isInside } from "../io/files/inside.js";
import { systemReason } from "../io/files/read.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { packageVersion } from "../io/version.js";
import type { ReportIndex, RunIndex } from "./data.js";
import { figureData } from "./figures.js";
import { dataElement, isPage, pageOf } from "./html.js";
import { runData } from "./run-data.js";
import { openSources, type Sources } from "./sources.js";

/** Where `report` writes. */
export interface ReportOptions {
  /** The page's path. Default: `report.html` in the folder of the first run or study. */
  readonly output?: string | undefined;
  /** Gets the warnings about a damaged log. Default: standard error. */
  readonly notify?: Notify | undefined;
}

/** What `report` wrote. */
export interface ReportResult {
  /** The page's absolute path. */
  readonly file: string;
  readonly bytes: number;
  readonly debates: number;
}

/** A run's folder holds its log and its results, so only a page may be written there. Only an earlier page is replaced. */
function checkOutput(file: string, { folders, runs }: Sources): void {
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile())
    throw new InputError(`${file} is not a regular file. Name the page, such as report.html.`);
  if (found?.size && !isPage(file))
    throw new InputError(`${file} exists, and is not a page that vulmoot wrote. Name another --output, or remove it.`);
  if (/^\.html?$/i.test(extname(file))) return;
  const holder = [...folders, ...runs.map(({ run }) => run.folder)].find((folder) => isInside(folder, file));
  if (holder)
    throw new InputError(`${file} lies in ${holder}, which is being read. There, name a file that ends in .html.`);
}

/** Writes one self-contained HTML page that replays runs or studies, from their logs alone. It makes no call. */
export async function report(runs: string | readonly string[], options: ReportOptions = {}): Promise<ReportResult> {
  const notify = options.notify ?? notifyOnStandardError();
  const sources = await openSources([runs].flat(), notify);
  const file = resolve(options.output ?? join(sources.folders[0] as string, "report.html"));
  const indexes: RunIndex[] = [];

  function* elements(): Generator<string> {
    let chunks = 0;
    for (const run of sources.runs) indexes.push(yield* runData(run, () => chunks++, notify));
    const index: ReportIndex = {
      version: packageVersion(),
      runs: indexes,
      notStarted: sources.notStarted,
      figures: figureData([...sources.runs]),
    };
    yield dataElement("index", JSON.stringify(index));
  }

  try {
    checkOutput(file, sources);
    await writeUserFile(file, pageOf(elements()), PRIVATE_FILE);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new InputError(`Can't write ${file}: ${systemReason(cause)}.`, { cause });
  }
  return { file, bytes: statSync(file).size, debates: indexes.reduce((sum, { rows }) => sum + rows.length, 0) };
}
