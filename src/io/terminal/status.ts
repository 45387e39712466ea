import type { Notice, Notify } from "../../../core/notices.js";
import { oneLine } from "./text.js";

const REDRAW_MS = 100;
/** Where no line can be redrawn, as in a CI log, progress is printed at this interval. */
const LOG_MS = 5000;

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Messages, with one line of progress below them. */
export class Status {
  readonly #output: Output;
  #line = "";
  #shownAt = -Infinity;

  constructor(output: Output) {
    this.#output = output;
  }

  readonly notify: Notify = (notice: Notice) => {
    if (notice.kind !== "progress")
      this.print(notice.kind === "warning" ? `warning: ${notice.message}` : notice.message);
    else if (notice.done < notice.total)
      this.show(`${notice.message} ${Math.floor((100 * notice.done) / notice.total)}%`);
    else this.clear();
  };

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
    if (this.#output.isTTY) this.#draw(oneLine(line).slice(0, (this.#output.columns || 80) - 1));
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
