import { totalmem } from "node:os";
import type { LlamaContextSequence } from "node-llama-cpp";
import type { LoadedModel } from "./runtime.js";

const MOST_SEQUENCES = 4;
const MEMORY_SHARE = 0.25;

/** For each model, the agents' sequences, least recently used first. */
const pools = new WeakMap<LoadedModel, Map<string, LlamaContextSequence>>();

/**
 * The sequence that holds an agent's last request, so that only what is new has to be read. When memory allows no
 * more sequences, the agent takes over the least recently used one.
 */
export async function sequenceFor(loaded: LoadedModel, agent: string, size: number): Promise<LlamaContextSequence> {
  const pool = pools.get(loaded) ?? new Map<string, LlamaContextSequence>();
  pools.set(loaded, pool);
  const take = (key: string | undefined): LlamaContextSequence | undefined => {
    if (key === undefined) return undefined;
    const found = pool.get(key);
    pool.delete(key);
    return found;
  };
  const [oldest] = pool;
  const { ram = 0, vram = 0 } = oldest?.[1].context.memoryUsage ?? {};
  const full = pool.size >= MOST_SEQUENCES || (pool.size + 1) * (ram + vram) > totalmem() * MEMORY_SHARE;
  let sequence = take(agent) ?? (full ? take(oldest?.[0]) : undefined);
  if (sequence && sequence.contextSize < size) {
    await sequence.context.dispose();
    sequence = undefined;
  }
  try {
    sequence ??= (await loaded.model.createContext({ contextSize: size, threads: loaded.threads })).getSequence();
  } catch (error) {
    sequence = take([...pool].find(([, other]) => other.contextSize >= size)?.[0]);
    if (!sequence) throw error;
  }
  pool.set(agent, sequence);
  return sequence;
}
