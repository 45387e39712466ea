import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { InputError, messageOf } from "../../core/errors.js";
import { dataFolder } from "../../core/folders.js";
import type { Notify } from "../../core/notices.js";
import { writePrivateFile } from "../../core/write-file.js";
import { datasetFiles } from "../inputs/datasets/paths.js";
import { suggestion } from "../io/files/validate.js";
import { checkOut } from "./checkout.js";
import { type ImportResult, importKnowledge } from "./import.js";
import { UPSTREAMS } from "./upstreams.js";

export interface FetchOptions {
  /** An address or folder that stands in for `https://github.com`. */
  readonly mirror?: string | undefined;
  /** A whole commit id, in place of the pinned one. */
  readonly commit?: string | undefined;
  readonly replace?: boolean | undefined;
  readonly notify?: Notify | undefined;
}

export interface FetchResult {
  readonly repository: string;
  readonly commit: string;
  readonly licence: string;
  readonly bases: readonly ImportResult[];
  /** The folder to give to `eval`. */
  readonly testSet: string | null;
}

function addressOf(repository: string, mirror: string): string {
  return /^[^/\\]{2,}:/.test(mirror) ? `${mirror.replace(/\/+$/, "")}/${repository}` : resolve(mirror, repository);
}

async function saveTestSet(from: string, name: string): Promise<string> {
  const to = join(dataFolder(), "datasets", `${name}-test`);
  for (const file of await datasetFiles([from])) await writePrivateFile(join(to, basename(file)), await readFile(file));
  return to;
}

/** Gets published knowledge from its makers' repository, and imports it. */
export async function fetchKnowledge(name: string, options: FetchOptions = {}): Promise<FetchResult> {
  const upstream = Object.hasOwn(UPSTREAMS, name) ? UPSTREAMS[name] : undefined;
  if (!upstream) {
    const names = Object.keys(UPSTREAMS);
    throw new InputError(`${JSON.stringify(name)} is not one of ${names.join(", ")}. ${suggestion(name, names)}`);
  }
  const { repository, licence, terms, testSet, without = [] } = upstream;
  const { mirror = "https://github.com", commit = upstream.commit, replace, notify } = options;
  if (!/^[0-9a-f]{40}$/.test(commit)) throw new InputError("--commit needs a whole commit id: 40 digits of 0-9, a-f.");
  const source = `${repository}@${commit.slice(0, 12)}`;
  const wanted = [...Object.values(upstream.bases).flat(), ...(testSet ? [testSet] : [])];
  const patterns = [...wanted.map((path) => `/${path}/**`), ...without.map((pattern) => `!${pattern}`)];
  notify?.({ kind: "info", message: `Fetching ${source}. Licence: ${licence}. ${terms}` });
  const folder = await mkdtemp(join(tmpdir(), "vulmoot-fetch-"));
  try {
    await checkOut(folder, addressOf(repository, mirror), commit, patterns).catch((cause: unknown) => {
      const remedy = 'Try --mirror, or give a copy to "vulmoot kb import".';
      throw new InputError(`Could not fetch ${source}: ${messageOf(cause)} ${remedy}`, { cause });
    });
    const absent = wanted.find((path) => !existsSync(join(folder, path)));
    if (absent) throw new InputError(`${source}: it has no folder "${absent}".`);
    const bases: ImportResult[] = [];
    for (const [base, paths] of Object.entries(upstream.bases)) {
      const folders = paths.map((path) => join(folder, path));
      const result = await importKnowledge(folders, { name: base, source, licence, replace });
      const leftOut = result.leftOut.map((group) => ({ ...group, first: group.first.slice(folder.length + 1) }));
      bases.push({ ...result, leftOut });
    }
    return {
      repository,
      commit,
      licence,
      bases,
      testSet: testSet ? await saveTestSet(join(folder, testSet), name) : null,
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
