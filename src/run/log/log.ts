import { closeSync, existsSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { placeKey, turnKey } from "../../../core/place.js";
import { PRIVATE_FILE } from "../../../core/write-file.js";
import { linesIn } from "../../io/files/lines.js";
import { systemReason } from "../../io/files/read.js";
import {
  type DecisionEvent,
  EVENTS_FILE,
  eventSchema,
  FORMAT_VERSION,
  type Item,
  type RunEvent,
  type StepEvent,
  type TextLine,
  textLineSchema,
} from "./format.js";
import type { History } from "./history.js";
import { withLazyMembers } from "./lazy-members.js";
import { LineTable, NO_ROW } from "./line-table.js";
import { SpendingTally } from "./spending.js";
import { resolveReferences, TextWriter, textReader } from "./texts.js";

const MOST_WARNINGS = 5;

/** Where a review's events are, as rows of the `LineTable`. */
interface ReviewIndex {
  /** The last of its steps and turns. */
  events: number;
  decision: number;
}

/** A run's `events.jsonl`. Only the position of each line is kept in memory, so a run of any size opens. */
export class RunLog {
  readonly path: string;
  readonly spendingTally = new SpendingTally();
  /** Called as soon as a write fails. */
  onBroken: ((error: Error) => void) | undefined;
  readonly #lines = new LineTable();
  #subjects = new Map<string, number>();
  /** By function and repeat. They are kept even if the function's own line is lost, as that can be restored. */
  readonly #reviews = new Map<string, (ReviewIndex | undefined)[]>();
  readonly #texts = new Map<string, number>();
  /** Absent in format 1, whose texts stand in their events. A run keeps the format that it began with. */
  readonly #writer: TextWriter | undefined;
  #file: number | undefined;
  #size = 0;
  #broken: Error | undefined;

  constructor(folder: string, notify: Notify, format = FORMAT_VERSION) {
    this.#writer = format > 1 ? new TextWriter((id) => this.#texts.has(id)) : undefined;
    this.path = join(folder, EVENTS_FILE);
    if (!existsSync(this.path)) return;
    let damaged = 0;
    try {
      for (const { text, number, offset, length } of linesIn(this.path)) {
        if (text.trim() === "" || this.#accept(text, offset, length)) continue;
        if (++damaged <= MOST_WARNINGS)
          notify({ kind: "warning", message: `${this.path}:${number}: skipped a damaged line.` });
      }
    } catch (cause) {
      throw new InputError(`${this.path}: ${systemReason(cause)}.`, { cause });
    }
    if (damaged > MOST_WARNINGS)
      notify({ kind: "warning", message: `${this.path}: skipped ${damaged} damaged lines in all.` });
  }

  /** Why nothing more can be written. */
  get broken(): Error | undefined {
    return this.#broken;
  }

  /** The number of functions. */
  get size(): number {
    return this.#subjects.size;
  }

  /** The functions' ids, in the order of the input. */
  ids(): IterableIterator<string> {
    return this.#subjects.keys();
  }

  has(id: string): boolean {
    return this.#subjects.has(id);
  }

  /** How many repeats of a function have any event. */
  repeatsOf(id: string): number {
    return this.#reviews.get(id)?.length ?? 0;
  }

  item(id: string): Item {
    const { subject, about } = this.#read(this.#subjects.get(id))[0] as Item;
    return about ? { subject, about } : { subject };
  }

  /** The review's decision, unless a step has been logged since, which means that it was taken up again. */
  decision(id: string, repeat: number): DecisionEvent | undefined {
    return this.#read(this.#reviews.get(id)?.[repeat]?.decision)[0] as DecisionEvent | undefined;
  }

  history(id: string, repeat: number): History {
    const steps = new Map<string, StepEvent>();
    const turns = new Map<string, Turn>();
    for (const event of this.#read(this.#reviews.get(id)?.[repeat]?.events)) {
      if (event.type === "step") steps.set(placeKey(event.place), event);
      if (event.type === "turn") turns.set(turnKey(event.turn), event.turn);
    }
    return { steps: [...steps.values()], turns: [...turns.values()] };
  }

  /** Every model call of a review, including those that a resume made again: each was paid for. */
  calls(id: string, repeat: number): StepEvent[] {
    const events = this.#read(this.#reviews.get(id)?.[repeat]?.events);
    return events.filter((event): event is StepEvent => event.type === "step" && event.kind === "model");
  }

  /** Writes an event before it returns, so the event outlives a `kill -9`. The caller must hold the run's lock. */
  append(event: RunEvent): void {
    if (this.#broken) throw this.#broken;
    const { texts, line } = this.#writer?.encode(event) ?? { texts: [], line: event };
    const bytes = Buffer.from([...texts, line].map((value) => `${JSON.stringify(value)}\n`).join(""));
    try {
      this.#file ??= this.#openForAppending();
      for (let written = 0; written < bytes.length; ) written += writeSync(this.#file, bytes, written);
    } catch (cause) {
      this.#broken = new Error(`${this.path}: ${systemReason(cause)}. Mend that, then go on with --resume.`, { cause });
      this.onBroken?.(this.#broken);
      throw this.#broken;
    }
    let start = 0;
    for (const { id } of texts) {
      const end = bytes.indexOf(10, start);
      this.#indexText(id, this.#size + start, end - start);
      start = end + 1;
    }
    this.#index(event, this.#size + start, bytes.length - 1 - start);
    this.#size += bytes.length;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #openForAppending(): number {
    const file = openSync(this.path, "a+", PRIVATE_FILE);
    this.#size = fstatSync(file).size;
    const last = Buffer.from("\n");
    if (this.#size > 0) readSync(file, last, 0, 1, this.#size - 1);
    // A crash may have left half a line, which must not swallow the next event.
    if (last[0] !== 10) this.#size += writeSync(file, "\n");
    return file;
  }

  #index(event: RunEvent, offset: number, length: number): void {
    if (event.type === "subject") {
      const entry: [string, number] = [event.subject.id, this.#lines.add(offset, length)];
      if (event.position === undefined) this.#subjects.set(...entry);
      else this.#subjects = new Map([...this.#subjects].toSpliced(event.position, 0, entry));
      return;
    }
    if (event.type === "step" || event.type === "embedding") this.spendingTally.add(event);
    if (event.type === "embedding") return;
    const { subject, repeat } = event.type === "step" ? event.place : event;
    // Not an empty array: V8 would reserve 17 elements when the first is set, and most runs have one repeat.
    const reviews = this.#reviews.get(subject) ?? [undefined];
    this.#reviews.set(subject, reviews);
    const review = reviews[repeat] ?? { events: NO_ROW, decision: NO_ROW };
    reviews[repeat] = review;
    if (event.type !== "decision") review.events = this.#lines.add(offset, length, review.events);
    if (event.type !== "turn") review.decision = event.type === "decision" ? this.#lines.add(offset, length) : NO_ROW;
  }

  /** Indexes a line of the file, unless it is damaged or needs a text whose line was. */
  #accept(text: string, offset: number, length: number): boolean {
    try {
      const line = JSON.parse(text.trim());
      if (line.type === "text") {
        const { id, parts } = textLineSchema.parse(line);
        if (parts.some((part) => typeof part !== "string" && !this.#texts.has(part.id))) return false;
        this.#indexText(id, offset, length);
        return true;
      }
      // No text is read for the check. A step is found by its key, so its reply is kept even if its request lost a text.
      const event = line.request && !line.failure ? { ...line, request: {} } : line;
      let isWhole = true;
      if (this.#writer)
        resolveReferences(event, (id, isJson) => {
          isWhole &&= this.#texts.has(id);
          return isJson ? {} : id;
        });
      if (isWhole) this.#index(eventSchema.parse(event), offset, length);
      return isWhole;
    } catch {
      return false;
    }
  }

  /** The first line with an id counts, so no text can come to contain itself. */
  #indexText(id: string, offset: number, length: number): void {
    if (!this.#texts.has(id)) this.#texts.set(id, this.#lines.add(offset, length));
  }

  /** Calls `action` with the file open. `resolve` puts the texts into a value that `lineAt` gave. */
  #reading<Result>(action: (lineAt: (row: number) => unknown, resolve: (value: unknown) => unknown) => Result): Result {
    const file = this.#file ?? openSync(this.path, "r");
    const lineAt = (row: number): unknown => {
      const line = Buffer.allocUnsafe(this.#lines.lengthOf(row));
      readSync(file, line, 0, line.length, this.#lines.offsetOf(row));
      return JSON.parse(line.toString().trim());
    };
    const readText = textReader((id) => {
      const row = this.#texts.get(id);
      return row === undefined ? undefined : (lineAt(row) as TextLine);
    });
    try {
      return action(lineAt, (value) => (this.#writer ? resolveReferences(value, readText) : value));
    } finally {
      if (file !== this.#file) closeSync(file);
    }
  }

  /** Reads a step's request and search results only when they are used, as they are most of a run's text. */
  #stepOf(line: StepEvent, resolve: (value: unknown) => unknown): StepEvent {
    if (!this.#writer) return line;
    const { request, value, ...rest } = line;
    const isSearch = line.kind === "retrieval" && value !== undefined;
    const step = resolve(isSearch || value === undefined ? rest : { ...rest, value }) as object;
    const read = (stored: unknown): unknown => this.#reading((_, resolve) => resolve(stored));
    return withLazyMembers(step, isSearch ? { request, value } : { request }, read) as StepEvent;
  }

  #read(last = NO_ROW): RunEvent[] {
    if (last === NO_ROW) return [];
    return this.#reading((lineAt, resolve) => {
      const events: RunEvent[] = [];
      for (const row of this.#lines.list(last)) {
        const line = lineAt(row) as RunEvent;
        if (line.type === "step") events.push(this.#stepOf(line, resolve));
        // Each line was checked when it was indexed, but only parsing a decision fills in its defaults.
        else events.push(line.type === "decision" ? eventSchema.parse(resolve(line)) : (resolve(line) as RunEvent));
      }
      return events;
    });
  }
}
