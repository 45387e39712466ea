import { digest, isRecord, type JsonObject } from "../../core/json.js";
import { lookUp, type Service } from "./service.js";

/** Fields of a listed model that say nothing of its weights, or that change while it stays the same. */
const INCIDENTAL_FIELDS = ["object", "owned_by", "created", "permission", "status", "state"];

function entriesOf(body: unknown, list: string): Record<string, unknown>[] {
  return isRecord(body) && Array.isArray(body[list]) ? body[list].filter(isRecord) : [];
}

function isNamed(listed: unknown, name: string): boolean {
  return listed === name || listed === `${name}:latest`;
}

/** A digest of what a server lists under `name`, or `undefined` if it tells no more than that name. */
export async function servedModel(service: Service, name: string, isOllama: boolean): Promise<string | undefined> {
  const listed = entriesOf(await lookUp(service, "models"), "data");
  const named = listed.filter(({ id }) => isNamed(id, name));
  // llama-server answers to any name with the model that it has loaded.
  const entries = (named.length > 0 ? named : listed).map((entry) => ({
    ...Object.fromEntries(Object.entries(entry).filter(([field]) => !INCIDENTAL_FIELDS.includes(field))),
    // Ollama's `created` is when the model was pulled. Other servers give the time of the request.
    ...((isOllama || entry.owned_by === "library") && !!entry.created && { created: entry.created }),
  }));
  const tellsMore = entries.some((entry) => Object.keys(entry).length > 1) || named.length === 0;
  return tellsMore && entries.length > 0
    ? digest(entries.map((entry) => digest(entry as JsonObject)).sort())
    : undefined;
}

const positive = (value: unknown): number | undefined => (typeof value === "number" && value > 0 ? value : undefined);

/** The window that Ollama has loaded a model with. A gateway in front of it may not tell. */
export async function ollamaWindow(service: Service, name: string): Promise<number | undefined> {
  const loaded = entriesOf(await lookUp(service, "../api/ps"), "models");
  return positive(loaded.find((model) => isNamed(model.name, name))?.context_length);
}

/** The window of each of llama-server's slots. */
export async function llamaServerWindow(service: Service): Promise<number | undefined> {
  const body = await lookUp(service, "../props");
  const slot = isRecord(body) ? body.default_generation_settings : undefined;
  return isRecord(slot) ? positive(slot.n_ctx) : undefined;
}
