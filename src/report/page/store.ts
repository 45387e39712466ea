import { useEffect, useState } from "preact/hooks";
import type { Debate, Packed, Row, RunIndex } from "../data.js";

const KEPT_CHUNKS = 8;

/** The value that `dataElement` put in the element with this id. */
export async function unpack<Value>(id: string): Promise<Value> {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  const { pieces, steps } = (await new Response(stream).json()) as Packed;
  let [place, json] = [-1, ""];
  for (const step of steps) {
    place += step;
    json += pieces[place];
  }
  return JSON.parse(json) as Value;
}

const chunks = new Map<number, Promise<Debate[]>>();

export async function debateOf({ at: [number, position] }: Row): Promise<Debate> {
  const chunk = chunks.get(number) ?? unpack<Debate[]>(`chunk-${number}`);
  chunks.delete(number);
  chunks.set(number, chunk);
  if (chunks.size > KEPT_CHUNKS) chunks.delete(chunks.keys().next().value as number);
  return (await chunk)[position] as Debate;
}

/** The searchable words of each of a run's rows. */
export async function wordsOf(run: RunIndex): Promise<string[]> {
  return (await Promise.all(run.words.map((number) => unpack<string[]>(`chunk-${number}`)))).flat();
}

/** What `load` gives for `key`, or `undefined` until then. A failure is thrown to the page's error boundary. */
export function useLoaded<Key, Value>(key: Key | undefined, load: (key: Key) => Promise<Value>): Value | undefined {
  const [state, setState] = useState<{ key: Key; value?: Value; error?: unknown }>();
  useEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    load(key).then(
      (value) => wanted && setState({ key, value }),
      (error: unknown) => wanted && setState({ key, error }),
    );
    return () => {
      wanted = false;
    };
  }, [key, load]);
  if (state?.key !== key) return undefined;
  if (state?.error) throw state.error;
  return state?.value;
}
