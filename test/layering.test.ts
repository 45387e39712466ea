import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./support/command.js";

const LAYERS = ["src", "graphs", "agents", "knowledge-bases", "core"];
/** Static, bare and dynamic imports, and re-exports. */
const IMPORT = /^(?:import|export)( type)?\b[^;"]*?\bfrom "([^"]+)"|(?:^import |\bimport\()"([^"]+)"/gm;

interface Import {
  readonly from: string;
  /** A path from the root, or a package. */
  readonly to: string;
  readonly typeOnly: boolean;
}

const sources = LAYERS.flatMap((layer) =>
  readdirSync(join(ROOT, layer), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `${layer}/${name.replaceAll("\\", "/")}`),
);
const textOf = (file: string): string => readFileSync(join(ROOT, file), "utf8");
const imports = sources.flatMap((from) =>
  Array.from(textOf(from).matchAll(IMPORT), ([, type, named, other]): Import => {
    const name = (named ?? other) as string;
    const to = name.startsWith(".") ? posix.join(posix.dirname(from), name).replace(/\.js$/, ".ts") : name;
    return { from, to, typeOnly: type !== undefined };
  }),
);
const ours = imports.filter(({ to }) => sources.includes(to));
const layerOf = (path: string): number => LAYERS.indexOf(path.split("/")[0] as string);

function packagesOf(layer: string): string[] {
  return [
    ...new Set(imports.filter(({ from, to }) => from.startsWith(`${layer}/`) && layerOf(to) < 0).map(({ to }) => to)),
  ];
}

/** A chain of imports that comes back to its start, if there is one. */
function cycleIn(edges: readonly Pick<Import, "from" | "to">[]): string[] | undefined {
  const clear = new Set<string>();
  const visit = (node: string, path: readonly string[]): string[] | undefined => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (clear.has(node)) return undefined;
    for (const { to } of edges.filter(({ from }) => from === node)) {
      const cycle = visit(to, [...path, node]);
      if (cycle) return cycle;
    }
    clear.add(node);
    return undefined;
  };
  return edges.map(({ from }) => visit(from, [])).find(Boolean);
}

it("imports only from the same layer or a lower one", () => {
  expect(ours).toContainEqual({ from: "graphs/debate.ts", to: "agents/agent.ts", typeOnly: true });
  expect(ours.filter(({ from, to }) => layerOf(to) < layerOf(from))).toEqual([]);
});

it("keeps LangGraph and providers out of the agents, and files and the network out of agents and graphs", () => {
  expect(packagesOf("agents").sort()).toEqual(["jsonrepair", "zod"]);
  expect(packagesOf("graphs").sort()).toEqual(["@langchain/langgraph/web", "zod"]);
  const upper = (file: string): boolean => /^(graphs|agents)\//.test(file);
  expect(sources.filter((file) => upper(file) && /\bfetch\(/.test(textOf(file)))).toEqual([]);
  const touchFiles = imports.filter(({ to }) => to.startsWith("node:fs")).map(({ from }) => from);
  expect(ours.filter(({ from, to, typeOnly }) => upper(from) && !typeOnly && touchFiles.includes(to))).toEqual([]);
});

it("has no cycle between modules at run time", () => {
  expect(cycleIn(ours.filter(({ typeOnly }) => !typeOnly))).toBeUndefined();
});

it("has no cycle between the folders of src at run time", () => {
  const folderOf = (path: string): string => path.split("/").slice(0, 2).join("/");
  const edges = ours
    .filter(({ typeOnly }) => !typeOnly)
    .map(({ from, to }) => ({ from: folderOf(from), to: folderOf(to) }))
    .filter(({ from, to }) => from !== to && to.startsWith("src/"));
  expect(cycleIn(edges)).toBeUndefined();
});
