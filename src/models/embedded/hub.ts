import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import pRetry from "p-retry";
import { codeOf, InputError, messageOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";

const MAX_REDIRECTS = 5;
const PROGRESS_STEPS = 100;

/** The hub gave no usable file. */
export class DownloadError extends InputError {
  /** The HTTP status of a refusal. */
  readonly status: number | undefined;
  /** Another try may succeed. */
  readonly passing: boolean;

  constructor(what: string, reason: string, { status, passing = false }: { status?: number; passing?: boolean } = {}) {
    super(`Can't download ${what}: ${reason}.`);
    this.status = status;
    this.passing = passing;
  }
}

function hubAddress(path: string): URL {
  const base = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base))
    throw new InputError("HF_ENDPOINT is not an http(s) address.");
  return new URL(`${base}/${path.split("/").map(encodeURIComponent).join("/")}`);
}

/** The body at a path of the hub. It throws at the end if the size or checksum is not the announced one. */
async function* fetchChecked(path: string, what: string, notify?: Notify): AsyncGenerator<Uint8Array> {
  let url = hubAddress(path);
  const { origin } = url;
  const token = process.env.HF_TOKEN?.trim();
  const { EnvHttpProxyAgent, request } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent();
  try {
    let checksum: string | undefined;
    let size: number | undefined;
    // Redirects are followed here because the hub announces the checksum on the redirect, not on the file.
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const { statusCode, headers, body } = await request(url, {
        dispatcher,
        headers: token && url.origin === origin ? { authorization: `Bearer ${token}` } : {},
      });
      checksum ??= /\b[0-9a-f]{64}\b/.exec(String(headers["x-linked-etag"]))?.[0];
      size ??= Number(headers["x-linked-size"]) || undefined;
      if (statusCode !== 200) {
        await body.dump();
        if (statusCode >= 400 || typeof headers.location !== "string") {
          const hint = statusCode === 401 ? " (check the name; a private or gated model needs HF_TOKEN)" : "";
          const passing = statusCode >= 500 || [408, 429].includes(statusCode);
          throw new DownloadError(what, `${url.host} answered ${statusCode}${hint}`, { status: statusCode, passing });
        }
        url = new URL(headers.location, url);
        continue;
      }
      const total = size ?? Number(headers["content-length"] ?? 0);
      const hash = createHash("sha256");
      let done = 0;
      let shown = -1;
      for await (const chunk of body as AsyncIterable<Uint8Array>) {
        hash.update(chunk);
        done += chunk.length;
        const step = total ? Math.floor((done / total) * PROGRESS_STEPS) : shown;
        if (step > shown) notify?.({ kind: "progress", message: `Downloading ${what}`, done, total });
        shown = step;
        yield chunk;
      }
      if (total && done !== total) throw new DownloadError(what, `got ${done} of ${total} bytes`, { passing: true });
      if (checksum && hash.digest("hex") !== checksum)
        throw new DownloadError(what, "its checksum is wrong", { passing: true });
      return;
    }
    throw new DownloadError(what, "too many redirects");
  } catch (error) {
    if (error instanceof DownloadError) throw error;
    // A machine that is offline finds no host, and goes on at once with the weights that it has.
    const passing = codeOf(error) !== "ENOTFOUND";
    throw new DownloadError(what, `the connection to ${url.host} failed (${messageOf(error) || "no answer"})`, {
      passing,
    });
  } finally {
    await dispatcher.destroy();
  }
}

function retried<Result>(download: () => Promise<Result>): Promise<Result> {
  const shouldRetry = ({ error }: { error: Error }): boolean => error instanceof DownloadError && error.passing;
  return pRetry(download, { retries: 3, minTimeout: 250, factor: 3, shouldRetry });
}

function fetchText(path: string, what: string): Promise<string> {
  return retried(async () => (await buffer(fetchChecked(path, what))).toString());
}

/** Writes one file of a repository to `target`. */
export function downloadFile(repo: string, file: string, target: string, notify: Notify): Promise<void> {
  return retried(() => writeFile(target, fetchChecked(`${repo}/resolve/main/${file}`, `${repo}/${file}`, notify)));
}

/** The text of a small file, or `undefined` when the repository has no such file. */
export async function readHubFile(repo: string, file: string): Promise<string | undefined> {
  try {
    return await fetchText(`${repo}/resolve/main/${file}`, `${repo}/${file}`);
  } catch (error) {
    if (error instanceof DownloadError && error.status === 404) return undefined;
    throw error;
  }
}

/** The names of a repository's files. */
export async function listFiles(repo: string): Promise<string[]> {
  const text = await fetchText(`api/models/${repo}`, repo);
  try {
    return (JSON.parse(text) as { siblings: { rfilename: string }[] }).siblings.map((file) => String(file.rfilename));
  } catch {
    throw new DownloadError(repo, "the hub's list of files is unreadable");
  }
}
