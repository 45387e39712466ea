import { statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { PRIVATE_FILE, writeUserFile } from "../../core/write-file.js";
import { systemReason } from "../io/files/read.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { packageVersion } from "../io/version.js";
import type { ReportIndex, RunIndex } from "./data.js";
import { figureFiles } from "./figure-files.js";
import { figureData } from "./figures.js";
import { dataElement, isPage, pageOf } from "./html.js";
import { runData } from "./run-data.js";
import { openSources } from "./sources.js";

/** Where `report` writes. */
export interface ReportOptions {
  /** The page's path. Default: `report.html` in the folder of the first run or study. */
  readonly output?: string | undefined;
  /** A folder that also gets each figure as an SVG file. */
  readonly figures?: string | undefined;
  /** Gets the warnings about a damaged log. Default: standard error. */
  readonly notify?: Notify | undefined;
}

/** What `report` wrote. */
export interface ReportResult {
  /** The page's absolute path. */
  readonly file: string;
  readonly bytes: number;
  readonly debates: number;
  /** The absolute path of each SVG file. */
  readonly figures: readonly string[];
}

/** Only an earlier page is replaced. */
function checkOutput(file: string): void {
  if (!/^\.html?$/i.test(extname(file)))
    throw new InputError(`${file}: the page is HTML, so its name must end in .html. For SVG files, use --figures DIR.`);
  const found = statSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile())
    throw new InputError(`${file} is not a regular file. Name the page, such as report.html.`);
  if (found?.size && !isPage(file))
    throw new InputError(`${file} exists, and is not a page that vulmoot wrote. Name another --output, or remove it.`);
}

/** Writes one self-contained HTML page that replays runs or studies, from their logs alone. It makes no call. */
export async function report(runs: string | readonly string[], options: ReportOptions = {}): Promise<ReportResult> {
  const notify = options.notify ?? notifyOnStandardError();
  const sources = await openSources([runs].flat(), notify);
  const file = resolve(options.output ?? join(sources.folders[0] as string, "report.html"));
  const indexes: RunIndex[] = [];
  const figures = figureData([...sources.runs]);

  function* elements(): Generator<string> {
    let chunks = 0;
    for (const run of sources.runs) indexes.push(yield* runData(run, () => chunks++, notify));
    const index: ReportIndex = {
      version: packageVersion(),
      runs: indexes,
      notStarted: sources.notStarted,
      figures,
    };
    yield dataElement("index", JSON.stringify(index));
  }

  try {
    checkOutput(file);
    const drawn =
      options.figures === undefined ? new Map<string, string>() : await figureFiles(figures, options.figures);
    await writeUserFile(file, pageOf(elements()), PRIVATE_FILE);
    for (const [path, svg] of drawn) await writeUserFile(path, svg);
    const debates = indexes.reduce((sum, { rows }) => sum + rows.length, 0);
    return { file, bytes: statSync(file).size, debates, figures: [...drawn.keys()] };
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const target = options.figures === undefined ? file : `${file} or into ${options.figures}`;
    throw new InputError(`Can't write ${target}: ${systemReason(cause)}.`, { cause });
  }
}
