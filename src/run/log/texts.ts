import { hash } from "node:crypto";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import type { RunEvent, TextLine, TextPart } from "./format.js";
import { expandPart, jsonParts, promptParts, type Quotable, quotedParts, SHORTEST_TEXT } from "./text-parts.js";

/** The limit on a text that is built from parts, as nested parts could expand to gigabytes. A longer one is stored whole. */
const MOST_JOINED_CHARACTERS = 2 ** 26;
const MOST_QUOTABLE = 16;
/** Limits the undecided reviews whose texts are remembered: importing a batch logs replies, and never a decision. */
const MOST_OPEN_REVIEWS = 1024;
/** These keys identify an event, so their values stay in its line however long they are. */
const NAMING_KEYS = new Set(["id", "subject", "agent", "model"]);
const LOST = "[This text was on a damaged line of the log.]";

type Split = (text: string) => TextPart[];

function idOf(text: string): string {
  // UTF-8 gives every lone surrogate the same bytes, so texts that differ only in those would share an id.
  const bytes = /\p{Cs}/u.test(text) ? Buffer.from(`\uffff${text}`, "utf16le") : text;
  return hash("sha256", bytes, "buffer").toString("base64url", 0, 15);
}

function referenceIn(value: Record<string, unknown>): unknown {
  return value.$text ?? value.$json;
}

/** Replaces each reference in freshly parsed JSON, in place. */
export function resolveReferences(value: unknown, resolve: (id: string, isJson: boolean) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const members = value as Record<string, unknown>;
  const id = referenceIn(members);
  if (typeof id === "string") return resolve(id, members.$text === undefined);
  for (const key of Object.keys(members)) members[key] = resolveReferences(members[key], resolve);
  return value;
}

/** Gives the function that reads a reference. It keeps what it has read, so it is for one review or less. */
export function textReader(lineOf: (id: string) => TextLine | undefined): (id: string, isJson: boolean) => unknown {
  const texts = new Map<string, string>();
  function read(id: string): string {
    const known = texts.get(id);
    if (known !== undefined) return known;
    let text = "";
    for (const part of lineOf(id)?.parts ?? [LOST]) {
      const piece = typeof part === "string" ? part : expandPart(part, read(part.id));
      if (typeof part !== "string" && text.length + piece.length > MOST_JOINED_CHARACTERS)
        throw new InputError(`The log's text ${id} would be longer than ${MOST_JOINED_CHARACTERS} characters.`);
      text += piece;
    }
    texts.set(id, text);
    return text;
  }
  return (id, isJson) => (isJson && read(id) !== LOST ? JSON.parse(read(id)) : read(id));
}

/** Takes the long texts out of events, so that each is written once. */
export class TextWriter {
  /** The latest replies and explanations of each open review. */
  readonly #quotable = new Map<string, Quotable[]>();
  readonly #new = new Map<string, TextLine>();

  constructor(readonly isStored: (id: string) => boolean) {}

  /** The event with references in place of its long texts, and the lines that must be written before it. */
  encode(event: RunEvent): { texts: TextLine[]; line: unknown } {
    this.#new.clear();
    const line = this.#encodeEvent(event);
    return { texts: [...this.#new.values()], line };
  }

  #encodeEvent(event: RunEvent): unknown {
    const plain = (text: string): string => this.#store(text, (text) => jsonParts(text, plain));
    if (event.type === "subject" || event.type === "embedding") return this.#encode(event, plain);

    const { subject, repeat } = event.type === "step" ? event.place : event;
    const review = `${repeat} ${subject}`;
    const sources = this.#quotable.get(review) ?? [];
    if (event.type === "decision") this.#quotable.delete(review);
    else this.#quotable.set(review, sources);
    if (this.#quotable.size > MOST_OPEN_REVIEWS) this.#quotable.delete(this.#quotable.keys().next().value as string);
    const quotable = (text: string, split: Split): string => {
      const id = this.#store(text, split);
      if (!sources.some((source) => source.id === id) && sources.push({ id, text }) > MOST_QUOTABLE) sources.shift();
      return id;
    };
    if (event.type !== "step")
      return this.#encode(event, (text) => quotable(text, (text) => quotedParts(text, sources)));

    const reply = (text: string): string => quotable(text, (text) => jsonParts(text, reply));
    const prompt = (text: string): string => this.#store(text, (text) => promptParts(text, plain));
    const whole = (value: unknown): unknown => value && { $json: plain(JSON.stringify(value)) };
    const { kind, request, value } = event;
    const { format, tools } = kind === "model" ? request : ({} as typeof request);
    return {
      ...(this.#encode({ ...event, request: null, value: null }, plain) as object),
      request:
        kind === "model"
          ? {
              ...(this.#encode({ ...request, format: null, tools: null }, prompt) as object),
              format: whole(format),
              tools: whole(tools),
            }
          : this.#encode(request, plain),
      value:
        kind === "retrieval" && Array.isArray(value)
          ? value.map(whole)
          : this.#encode(value, kind === "model" ? reply : plain),
    };
  }

  #encode(value: unknown, store: (text: string) => string): unknown {
    if (typeof value === "string") return value.length < SHORTEST_TEXT ? value : { $text: store(value) };
    if (Array.isArray(value)) return value.map((member) => this.#encode(member, store));
    if (!isRecord(value) || typeof value.toJSON === "function") return value;
    // An object that only looks like a reference must not be read as one.
    if (referenceIn(value) !== undefined) return { $json: store(JSON.stringify(value)) };
    const copy = { ...value };
    for (const key of Object.keys(copy))
      if (typeof copy[key] !== "string" || !NAMING_KEYS.has(key)) copy[key] = this.#encode(copy[key], store);
    return copy;
  }

  #store(text: string, split: Split): string {
    const id = idOf(text);
    if (!this.isStored(id) && !this.#new.has(id))
      this.#new.set(id, { type: "text", id, parts: text.length > MOST_JOINED_CHARACTERS ? [text] : split(text) });
    return id;
  }
}
