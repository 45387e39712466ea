import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { IndexFile } from "./index-file.js";
import { byScore, type Filter } from "./ranking.js";
import { dot, exactSearch, rowOf, type VectorSearch, type Vectors } from "./vectors.js";

/** The part of `hnswlib-node` in use. It is declared here so that the package compiles where the addon is absent. */
interface Graph {
  initIndex(capacity: number, links: number, efConstruction: number, seed: number): void;
  addPoint(point: number[], label: number): void;
  setEf(ef: number): void;
  searchKnn(query: number[], count: number, filter: Filter): { neighbors: number[] };
  readIndexSync(path: string): void;
  writeIndexSync(path: string): void;
}
type GraphClass = new (space: "ip", dimensions: number) => Graph;

const ADDON: string = "hnswlib-node";
const LINKS = 16;
const SEED = 100;
/** How many candidates a walk of the graph keeps. The addon's own 10 misses many nearest neighbours. */
const EF = 200;
const POINTS_BETWEEN_PAUSES = 100;

async function loadAddon(): Promise<GraphClass | undefined> {
  try {
    const addon: { default: { HierarchicalNSW: GraphClass } } = await import(ADDON);
    return addon.default.HierarchicalNSW;
  } catch {
    return undefined;
  }
}

/** The addon reads and writes only paths, and trusts what it reads, so it gets a private copy of checked bytes. */
async function withScratchFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "vulmoot-"));
  try {
    return await use(join(folder, "graph"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function restore(graph: Graph, file: IndexFile): Promise<Graph | undefined> {
  const stored = await file.read();
  if (!stored) return undefined;
  return withScratchFile(async (path) => {
    await writeFile(path, stored);
    graph.readIndexSync(path);
    return graph;
  }).catch(() => undefined);
}

async function build(graph: Graph, vectors: Vectors, file: IndexFile): Promise<Graph> {
  graph.initIndex(vectors.count, LINKS, EF, SEED);
  for (let position = 0; position < vectors.count; position++) {
    graph.addPoint(Array.from(rowOf(vectors, position)), position);
    if (position % POINTS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  await file.write(() =>
    withScratchFile((path) => {
      graph.writeIndexSync(path);
      return readFile(path);
    }),
  );
  return graph;
}

/** Approximate search over a graph that is kept in `file`, or `undefined` where the addon didn't build. */
export async function hnswSearch(vectors: Vectors, file: IndexFile): Promise<VectorSearch | undefined> {
  const Addon = await loadAddon();
  if (!Addon) return undefined;
  const blank = (): Graph => new Addon("ip", vectors.dimensions);
  const graph = (await restore(blank(), file)) ?? (await build(blank(), vectors, file));
  // Loading resets `ef`, so it is set last.
  graph.setEf(EF);
  const exact = exactSearch(vectors);
  return (query, top, allowed) => {
    // Scoring spare candidates again breaks ties as exact search does.
    const { neighbors } = graph.searchKnn(Array.from(query), Math.min(vectors.count, Math.max(top, EF)), allowed);
    if (neighbors.length < top) return exact(query, top, allowed);
    return byScore(neighbors.map((position) => [position, dot(query, rowOf(vectors, position))])).slice(0, top);
  };
}
