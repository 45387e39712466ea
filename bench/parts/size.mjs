// What `npm install` of the packed tarball puts into an empty project. It leaves out the embedded runtime by itself.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf } from "../support/processes.mjs";

const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

export function measure({ folder }) {
  const [{ filename }] = JSON.parse(
    npm(pathOf("../.."), "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", "--no-audit", "--no-fund", `./${filename}`);
  const modules = join(folder, "node_modules");
  const entries = readdirSync(modules, { recursive: true }).map((name) => lstatSync(join(modules, name)));
  const files = entries.filter((entry) => entry.isFile());
  const megabytes = (some, bytesOf) => some.reduce((sum, entry) => sum + bytesOf(entry), 0) / 1e6;
  const hnsw = existsSync(join(modules, "hnswlib-node")) ? "with" : "without";
  return [
    {
      name: "Installed size, MB",
      value: megabytes(files, ({ size }) => size),
      most: 170,
      from: `${files.length} files, ${hnsw} the optional hnswlib-node`,
    },
    { name: "- in disk blocks", value: megabytes(entries, ({ blocks }) => 512 * blocks), from: "as du counts" },
  ];
}
