import type { Notice, Notify } from "../../../core/notices.js";
import { oneLine } from "./text.js";

const REDRAW_MS = 100;
/** Where no line can be redrawn, as in a CI log, progress is printed at this interval. */
const LOG_MS = 5000;
/** A task's speed is not known sooner. */
const SETTLING_MS = 1000;

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

export function duration(ms: number): string {
  const seconds = ms / 1000;
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Messages, with one line of progress below them. */
export class Status {
  /** How far the run is. It is shown before each of the run's steps. */
  overall: (() => string) | undefined;
  readonly #output: Output;
  /** When each task under way was first heard of, and how far it was then. */
  readonly #starts = new Map<string, { time: number; done: number }>();
  #line = "";
  #shownAt = -Infinity;

  constructor(output: Output) {
    this.#output = output;
  }

  readonly notify: Notify = (notice: Notice) => {
    if (notice.kind !== "progress")
      this.print(notice.kind === "warning" ? `warning: ${notice.message}` : notice.message);
    else if (notice.done >= notice.total) this.#finish(notice.message);
    else if (notice.step) this.show(this.overall ? `[${this.overall()}] ${notice.message}` : notice.message);
    else this.#showTask(notice.message, notice.done, notice.total);
  };

  #showTask(message: string, done: number, total: number): void {
    const time = performance.now();
    const known = this.#starts.get(message);
    const start = known && known.done <= done ? known : { time, done };
    this.#starts.set(message, start);
    const elapsed = time - start.time;
    const isKnown = elapsed >= SETTLING_MS && done > start.done;
    const left = isKnown ? `, ${duration((elapsed * (total - done)) / (done - start.done))} left` : "";
    const figures = ` ${Math.floor((100 * done) / total)}%${left}`;
    // A long name gives way to the figures.
    this.show(message.slice(0, Math.max(0, this.#width - figures.length)) + figures);
  }

  #finish(message: string): void {
    this.#starts.delete(message);
    this.clear();
    // The next task is drawn at once, or the line would stay blank until its second notice.
    if (this.#output.isTTY) this.#shownAt = -Infinity;
  }

  get #width(): number {
    return this.#output.isTTY ? (this.#output.columns || 80) - 1 : Infinity;
  }

  print(message: string): void {
    const line = this.#line;
    this.clear();
    this.#output.write(`${oneLine(message)}\n`);
    if (line) this.#draw(line);
  }

  /** Sets the line of progress. It is skipped if the last one is too recent. */
  show(line: string): void {
    const now = performance.now();
    if (now - this.#shownAt < (this.#output.isTTY ? REDRAW_MS : LOG_MS)) return;
    this.#shownAt = now;
    if (this.#output.isTTY) this.#draw(oneLine(line).slice(0, this.#width));
    else this.print(line);
  }

  clear(): void {
    if (this.#line) this.#draw("");
  }

  #draw(line: string): void {
    this.#line = line;
    this.#output.write(`\r\u001b[K${line}`);
  }
}

export function notifyOnStandardError(): Notify {
  return new Status(process.stderr).notify;
}
