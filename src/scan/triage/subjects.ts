import { join } from "node:path";
import { append } from "../../../core/append.js";
import type { Alert, AlertStep } from "../../../core/question.js";
import type { Context, Subject } from "../../../core/subject.js";
import { bytesOf } from "../../inputs/repository/files.js";
import type { Refusal, Repository, SourceFile } from "../../inputs/repository/repository.js";
import type { SourceFunction } from "../../inputs/source/functions.js";
import { isSourcePath } from "../../inputs/source/language.js";
import { countUpTo } from "../../inputs/source/lines.js";
import type { Item } from "../../run/log/format.js";
import { clipped } from "../findings/wording.js";
import { type Located, locate } from "./locate.js";
import type { ReadAlert, Reference } from "./read-alerts.js";
import type { AlertFacts, SkippedAlert } from "./result.js";
import type { SarifRegion } from "./sarif-log.js";

/** Code outside functions is shown with this many lines on each side. */
const LINES_AROUND = 20;
/** The most lines that an alert outside functions may be about. */
const MOST_LINES = 400;
const LONGEST_STEP_CODE = 200;
const MOST_OPEN_FILES = 64;

type Shown = Pick<SourceFunction, "name" | "code" | "startLine" | "endLine">;

interface OpenFile extends Pick<SourceFile, "language" | "functions"> {
  readonly lines: readonly string[];
  /** By the first and last line of the code that each is for. */
  readonly contexts: Map<string, Context>;
}

function positive(number: number | null | undefined): number | undefined {
  return number && number > 0 ? number : undefined;
}

/** Only letters and digits, since a tool may have decoded or trimmed the text otherwise. */
function lettersOf(text: string): string {
  return text.replace(/[^a-z\d]/gi, "");
}

function holdsSnippet(lines: readonly string[], line: number, region: SarifRegion | undefined): boolean {
  const [first = ""] = region?.snippet?.text?.split(/[\r\n]/, 1) ?? [];
  return lettersOf(lines[line - 1] ?? "").includes(lettersOf(first));
}

/** Whole lines, since what an alert is about may share a line with a function. */
function linesFrom({ lines }: OpenFile, name: string, startLine: number, last: number): Shown {
  const endLine = Math.min(last, lines.length);
  return { name, startLine, endLine, code: lines.slice(startLine - 1, endLine).join("\n") };
}

/** The code that an alert is judged by. */
function shownFor(file: OpenFile, line: number | undefined, endLine = line): Shown | Refusal {
  const { functions, lines } = file;
  if (line !== undefined) {
    const from = countUpTo(functions, line - 1, (one) => one.endLine);
    const around = functions
      .slice(
        from,
        countUpTo(functions, line, (one) => one.startLine),
      )
      .filter(({ isRegion }) => !isRegion);
    const [first] = around;
    if (first) return linesFrom(file, first.name, first.startLine, (around.at(-1) ?? first).endLine);
  }
  const [start, end] = [line ?? 1, Math.min(endLine ?? lines.length, lines.length)];
  if (end - start >= MOST_LINES)
    return { refused: `the alert is about more than ${MOST_LINES} lines, and no function` };
  const name = line === undefined ? "(whole file)" : "(outside functions)";
  const shown = linesFrom(file, name, Math.max(1, start - LINES_AROUND), end + LINES_AROUND);
  return shown.code.trim() === "" ? { refused: "no code is there" } : shown;
}

/** Turns alerts into the code to review. It reads only C and C++ sources below the repository's root. */
export class AlertSubjects {
  /** Complete once `items` has been read. */
  readonly skipped: SkippedAlert[] = [];
  readonly #repository: Repository;
  readonly #places = new Map<string, Located>();
  /** A cache, with the least recently used file first. */
  readonly #files = new Map<string, OpenFile | Refusal>();
  readonly #ids = new Map<string, number>();
  #treePaths: Set<string> | undefined;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  locate({ uris }: Reference): Located {
    const key = JSON.stringify(uris);
    const located = this.#places.get(key) ?? locate(this.#repository.root.folder, uris);
    this.#places.set(key, located);
    return located;
  }

  /** File by file, so that few are held at once. */
  async *items(alerts: readonly ReadAlert[], withContext: boolean): AsyncGenerator<Item> {
    const byFile = new Map<string, ReadAlert[]>();
    for (const alert of alerts) append(byFile, this.locate(alert.place).path, alert);
    for (const alert of [...byFile.values()].flat()) {
      const { index, tool, rule, level, message, suppressed, place } = alert;
      const { path } = this.locate(place);
      const subject = await this.#subjectOf(alert, withContext);
      const line = "refused" in subject ? positive(place.region?.startLine) : subject.question.line;
      const about: AlertFacts = {
        ...{ index, tool, rule, level, message, path },
        ...(line && { line }),
        ...(suppressed && { suppressed }),
      };
      if ("refused" in subject) this.skipped.push({ ...about, reason: subject.refused });
      else yield { subject, about };
    }
  }

  async #subjectOf(alert: ReadAlert, withContext: boolean): Promise<(Subject & { question: Alert }) | Refusal> {
    const { tool, rule, description, message, place, omitted } = alert;
    const { region } = place;
    const { path } = this.locate(place);
    const file = await this.#open(place);
    if ("refused" in file) return file;
    const line = this.#lineOf(place);
    if (line !== undefined && line > file.lines.length) return { refused: "the alert's line is gone" };
    if (positive(region?.startLine) && line && !holdsSnippet(file.lines, line, region))
      return { refused: "the alert's line no longer holds the code that the tool saw" };
    const endLine = line && region?.endLine && region.endLine > line ? region.endLine : undefined;
    const shown = shownFor(file, line, endLine);
    if ("refused" in shown) return shown;
    const flows: AlertStep[][] = [];
    for (const steps of alert.flows) flows.push(await this.#stepsOf(steps));
    const question: Alert = {
      ...{ kind: "alert", tool, rule, description, message, line, endLine, column: positive(region?.startColumn) },
      ...{ flows, related: await this.#stepsOf(alert.related), omitted: positive(omitted) },
    };
    const key = `${path}:${line ?? 0}:${rule}`;
    const count = (this.#ids.get(key) ?? 0) + 1;
    this.#ids.set(key, count);
    const { name, code, startLine } = shown;
    const context = withContext ? await this.#contextOf(path, file, shown) : undefined;
    const hasContext = context && Object.values(context).some((list) => list.length > 0);
    return {
      ...{ id: `${key}#${count}`, code, language: file.language, startLine, name, path, question },
      ...(hasContext && { context }),
    };
  }

  async #contextOf(path: string, { contexts }: OpenFile, shown: Shown): Promise<Context> {
    const key = `${shown.startLine}-${shown.endLine}`;
    const context = contexts.get(key) ?? (await this.#repository.contextOf(this.#absolute(path), shown));
    contexts.set(key, context);
    return context;
  }

  async #stepsOf(references: readonly Reference[]): Promise<AlertStep[]> {
    const steps: AlertStep[] = [];
    for (const reference of references) {
      const file = await this.#open(reference);
      const line = "refused" in file ? positive(reference.region?.startLine) : this.#lineOf(reference);
      const code = "refused" in file || !line ? undefined : file.lines[line - 1]?.trim();
      steps.push({
        path: this.locate(reference).path || undefined,
        line,
        message: reference.message,
        code: code ? clipped(code, LONGEST_STEP_CODE) : undefined,
      });
    }
    return steps;
  }

  /** For a file that could be opened. Offsets count in the file as it is stored, line ends included. */
  #lineOf(reference: Reference): number | undefined {
    const { startLine, charOffset, byteOffset } = reference.region ?? {};
    const offset = [charOffset, byteOffset].find((one) => typeof one === "number" && one >= 0) ?? undefined;
    if (positive(startLine) || offset === undefined) return positive(startLine);
    const bytes = bytesOf(this.#absolute(this.locate(reference).path));
    const text = "refused" in bytes ? "" : bytes.toString(offset === charOffset ? "utf8" : "latin1");
    return offset < text.length ? text.slice(0, offset).split(/\r\n?|\n/).length : Number.MAX_SAFE_INTEGER;
  }

  #absolute(path: string): string {
    return join(this.#repository.root.folder, path);
  }

  async #open(reference: Reference): Promise<OpenFile | Refusal> {
    const { path, refused } = this.locate(reference);
    if (refused) return { refused };
    const file = this.#files.get(path) ?? (await this.#read(path));
    this.#files.delete(path);
    this.#files.set(path, file);
    if (this.#files.size > MOST_OPEN_FILES) this.#files.delete(this.#files.keys().next().value as string);
    return file;
  }

  /** Other files are not read, so that an alert can't have a file of secrets sent to a model. */
  async #read(path: string): Promise<OpenFile | Refusal> {
    if (!isSourcePath(path)) {
      this.#treePaths ??= new Set((await this.#repository.tree([])).files.map((file) => file.path));
      if (!this.#treePaths.has(path)) return { refused: "it is not C or C++ source" };
    }
    const source = await this.#repository.read(this.#absolute(path));
    if ("refused" in source) return source;
    const { text, language, functions } = source;
    return { language, functions, lines: text.replace(/\n$/, "").split("\n"), contexts: new Map() };
  }
}
