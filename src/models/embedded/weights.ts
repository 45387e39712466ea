import { existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { codeOf, InputError, messageOf } from "../../../core/errors.js";
import { modelsFolder } from "../../../core/folders.js";
import type { Notify } from "../../../core/notices.js";
import { convertToGguf } from "./convert/convert.js";
import { DownloadError, downloadFile, listFiles, readHubFile } from "./hub.js";
import { importLibrary } from "./runtime.js";

export type Source =
  | { readonly kind: "local"; readonly path: string }
  | { readonly kind: "file"; readonly repo: string; readonly file: string }
  | { readonly kind: "quant"; readonly repo: string; readonly quant: string }
  | { readonly kind: "safetensors"; readonly repo: string };

/** No part starts with a dot, so no name leads out of the models folder. */
const PART = String.raw`\w[\w.+-]*`;
const HUB_NAME = new RegExp(`^(?:hf:)?(${PART}/${PART})(?:/((?:${PART}/)*${PART}\\.gguf)|:(${PART}))?$`, "i");
const SHARD = /-\d{5}-of-\d{5}\.gguf$/i;
const PARTIAL = ".partial-";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

export function isLocal(name: string): boolean {
  return !name.startsWith("hf:") && /\.gguf$/i.test(name);
}

export function parseName(name: string): Source {
  if (isLocal(name)) return { kind: "local", path: resolve(name) };
  const [, repo, file, quant] = HUB_NAME.exec(name) ?? [];
  if (!repo) {
    throw new InputError(
      `${JSON.stringify(name)} names no embedded model: use a path to a .gguf file, hf:user/repo/file.gguf, hf:user/repo:QUANT or user/repo.`,
    );
  }
  if (file) return { kind: "file", repo, file };
  return quant ? { kind: "quant", repo, quant: quant.toUpperCase() } : { kind: "safetensors", repo };
}

function pathOf(source: Source): string {
  if (source.kind === "local") return source.path;
  const file = source.kind === "file" ? source.file : `${source.kind === "quant" ? source.quant : "converted"}.gguf`;
  return resolve(modelsFolder(), source.repo, file);
}

async function isGguf(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString() === "GGUF";
  } finally {
    await file.close();
  }
}

async function fileOfQuant(repo: string, quant: string): Promise<string> {
  const files = (await listFiles(repo)).filter((file) => /\.gguf$/i.test(file) && !/mmproj/i.test(file));
  const matches = files.filter((file) =>
    ["-", ".", "_", "/"].some((mark) =>
      `/${file}`.replace(SHARD, ".gguf").toUpperCase().endsWith(`${mark}${quant}.GGUF`),
    ),
  );
  const found = matches.find((file) => !SHARD.test(file)) ?? matches[0];
  if (!found) throw new InputError(`${repo} has no ${quant} file. Its GGUF files: ${files.join(", ") || "none"}.`);
  return found;
}

async function fetchWeights(source: Exclude<Source, { kind: "local" }>, target: string, notify: Notify): Promise<void> {
  const { repo } = source;
  if (source.kind === "safetensors") {
    let count = 0;
    const fetchTensors = async (file: string): Promise<string> => {
      const path = `${target}.${count++}.safetensors`;
      await downloadFile(repo, file, path, notify);
      return path;
    };
    const readText = async (file: string): Promise<string | undefined> => {
      const text = await readHubFile(repo, file);
      if (text !== undefined || file !== "config.json") return text;
      throw new DownloadError(repo, "it has no config.json (a GGUF repository is named hf:user/repo:QUANT)");
    };
    return convertToGguf({ name: repo, readText, fetchTensors }, target, notify);
  }
  const file = source.kind === "file" ? source.file : await fileOfQuant(repo, source.quant);
  if (SHARD.test(file)) {
    throw new InputError(`${repo}/${file} is one part of several: download them all and name the first by its path.`);
  }
  await downloadFile(repo, file, target, notify);
  if (!(await isGguf(target))) throw new DownloadError(`${repo}/${file}`, "what came is not a GGUF file");
}

/** A process that is killed leaves its unfinished download behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.startsWith(PARTIAL)) continue;
    const info = await stat(join(folder, name)).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(join(folder, name), { recursive: true, force: true });
    }
  }
}

/** Each process works in a folder of its own and renames the result, so `path` is either absent or whole. */
async function store(path: string, write: (target: string) => Promise<void>): Promise<void> {
  // Weights are of no use without the runtime, and its absence should not cost a download.
  await importLibrary();
  await mkdir(modelsFolder(), { recursive: true });
  await removeAbandoned(modelsFolder());
  const work = await mkdtemp(join(modelsFolder(), PARTIAL));
  try {
    const target = join(work, "weights");
    await write(target);
    await mkdir(dirname(path), { recursive: true });
    if (!existsSync(path)) await rename(target, path);
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

const storing = new Map<string, Promise<void>>();

/** The path of a model's GGUF file, which is downloaded, and converted if need be, when it isn't here. */
export async function ensureWeights(name: string, notify: Notify): Promise<string> {
  const source = parseName(name);
  const path = pathOf(source);
  try {
    if (source.kind !== "local" && !existsSync(path)) {
      const job =
        storing.get(path) ??
        store(path, (target) => fetchWeights(source, target, notify)).finally(() => storing.delete(path));
      storing.set(path, job);
      await job;
    }
    if (!(await isGguf(path))) throw new InputError(`${path} is not a GGUF file.`);
    return path;
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    if (source.kind === "local" && codeOf(cause) === "ENOENT") {
      throw new InputError(
        `The model file ${path} does not exist. A file on Hugging Face is named hf:user/repo/file.gguf.`,
      );
    }
    throw new InputError(`Can't use ${path}: ${messageOf(cause)}`, { cause });
  }
}
