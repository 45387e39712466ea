import { closeSync, existsSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { placeKey, turnKey } from "../../../core/place.js";
import { PRIVATE_FILE } from "../../../core/write-file.js";
import { linesIn } from "../../io/files/lines.js";
import { systemReason } from "../../io/files/read.js";
import { type DecisionEvent, EVENTS_FILE, eventSchema, type Item, type RunEvent, type StepEvent } from "./format.js";
import type { History } from "./history.js";
import { Ledger } from "./spending.js";

const MOST_WARNINGS = 5;

/** Where events lie in the file, as offset and length in turn. */
type Spans = number[];

interface ReviewIndex {
  readonly events: Spans;
  decision?: Spans;
}

function parseEvent(text: string): RunEvent | undefined {
  try {
    return eventSchema.safeParse(JSON.parse(text.trim())).data;
  } catch {
    return undefined;
  }
}

/** A run's `events.jsonl`. Only the position of each event is kept in memory, so a run of any size opens. */
export class RunLog {
  readonly path: string;
  readonly ledger = new Ledger();
  /** Called as soon as a write fails. */
  onBroken: ((error: Error) => void) | undefined;
  #subjects = new Map<string, Spans>();
  /** By function and repeat. They are kept even if the function's own line is lost, as that can be restored. */
  readonly #reviews = new Map<string, (ReviewIndex | undefined)[]>();
  #file: number | undefined;
  #size = 0;
  #broken: Error | undefined;

  constructor(folder: string, notify: Notify) {
    this.path = join(folder, EVENTS_FILE);
    if (!existsSync(this.path)) return;
    let damaged = 0;
    try {
      for (const { text, number, offset, length } of linesIn(this.path)) {
        if (text.trim() === "") continue;
        const event = parseEvent(text);
        if (event) this.#index(event, offset, length);
        else if (++damaged <= MOST_WARNINGS)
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

  /** Every model call of a review, also one whose place a resume has filled again: it was paid for too. */
  calls(id: string, repeat: number): StepEvent[] {
    const events = this.#read(this.#reviews.get(id)?.[repeat]?.events);
    return events.filter((event): event is StepEvent => event.type === "step" && event.kind === "model");
  }

  /** Writes an event before it returns, so the event outlives a `kill -9`. The caller must hold the run's lock. */
  append(event: RunEvent): void {
    if (this.#broken) throw this.#broken;
    const line = Buffer.from(`${JSON.stringify(event)}\n`);
    try {
      this.#file ??= this.#openForAppending();
      for (let written = 0; written < line.length; ) written += writeSync(this.#file, line, written);
    } catch (cause) {
      this.#broken = new Error(`${this.path}: ${systemReason(cause)}. Mend that, then go on with --resume.`, { cause });
      this.onBroken?.(this.#broken);
      throw this.#broken;
    }
    this.#index(event, this.#size, line.length - 1);
    this.#size += line.length;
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
      const entry: [string, Spans] = [event.subject.id, [offset, length]];
      if (event.position === undefined) this.#subjects.set(...entry);
      else this.#subjects = new Map([...this.#subjects].toSpliced(event.position, 0, entry));
      return;
    }
    if (event.type === "step" || event.type === "embedding") this.ledger.add(event);
    if (event.type === "embedding") return;
    const { subject, repeat } = event.type === "step" ? event.place : event;
    const reviews = this.#reviews.get(subject) ?? [];
    this.#reviews.set(subject, reviews);
    const review = reviews[repeat] ?? { events: [] };
    reviews[repeat] = review;
    if (event.type !== "decision") review.events.push(offset, length);
    if (event.type !== "turn") review.decision = event.type === "decision" ? [offset, length] : undefined;
  }

  #read(spans: Spans = []): RunEvent[] {
    if (spans.length === 0) return [];
    const file = this.#file ?? openSync(this.path, "r");
    try {
      const events: RunEvent[] = [];
      for (let index = 0; index < spans.length; index += 2) {
        const line = Buffer.allocUnsafe(spans[index + 1] as number);
        readSync(file, line, 0, line.length, spans[index] as number);
        const event = JSON.parse(line.toString().trim()) as RunEvent;
        // Each line was checked when it was indexed, but only parsing a decision fills in its defaults.
        events.push(event.type === "decision" ? eventSchema.parse(event) : event);
      }
      return events;
    } finally {
      if (file !== this.#file) closeSync(file);
    }
  }
}
