import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { ROOT, startNode } from "./support/command.js";
import { folderWith } from "./support/files.js";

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

const checkLayers = (files: Record<string, string> = {}) => {
  const folders = Object.fromEntries(LAYERS.map((layer) => [`${layer}/README.md`, ""]));
  return startNode([`${ROOT}scripts/check-layers.mjs`, folderWith({ ...folders, ...files })]).finished;
};

it("lets the layer check pass imports that run down or stay in their part", async () => {
  const text = 'import "../io/a.js";\nimport { b } from "./b.js";\nimport type { C } from "../../core/c.js";';
  expect(await checkLayers({ "src/run/a.ts": text })).toMatchObject({ status: 0, stderr: "" });
});

it("fails the layer check on an upward import of any form, and on a folder that it doesn't know", async () => {
  const files = {
    "core/plain.ts": 'import { a } from "../agents/a.js";',
    "src/io/type.ts": 'import type {\n  A,\n} from "../run/a.js";',
    "src/run/deep/dynamic.ts": 'await import(\n  "../../eval/a.js"\n);',
    "src/scan/inline-type.ts": 'type A = typeof import("../cli/a.js");',
    "src/report/page/again.tsx": 'export * from "../../index.js";',
    "graphs/bare.ts": 'import "../src/io/a.js";',
    "src/misc/unknown.ts": "",
  };
  const { status, stderr } = await checkLayers(files);
  expect(status).toBe(1);
  expect(stderr.match(/^[^:\n]+/gm)?.sort()).toEqual(Object.keys(files).sort());
  expect(stderr).toContain("src/io/type.ts:3: imports src/run/a.js");
});

it("keeps LangGraph and providers out of the agents, and files and the network out of agents and graphs", () => {
  expect(packagesOf("agents").sort()).toEqual(["jsonrepair", "node:util", "zod"]);
  expect(packagesOf("graphs").sort()).toEqual(["@langchain/langgraph/web", "zod"]);
  const upper = (file: string): boolean => /^(graphs|agents)\//.test(file);
  expect(sources.filter((file) => upper(file) && /\bfetch\(/.test(textOf(file)))).toEqual([]);
  const touchFiles = imports.filter(({ to }) => to.startsWith("node:fs")).map(({ from }) => from);
  expect(ours.filter(({ from, to, typeOnly }) => upper(from) && !typeOnly && touchFiles.includes(to))).toEqual([]);
});

it("has no cycle between modules at run time", () => {
  expect(ours).toContainEqual({ from: "graphs/debate.ts", to: "agents/agent.ts", typeOnly: true });
  expect(cycleIn(ours.filter(({ typeOnly }) => !typeOnly))).toBeUndefined();
});
