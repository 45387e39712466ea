import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { bytesOf, sourceOf } from "../../inputs/repository/files.js";
import type { SourceFunction } from "../../inputs/source/functions.js";

/** A file's text as version 0.1.0 read whatever was not UTF-8: Windows-1252, whose five gaps are control characters. */
export function earlierText(bytes: Buffer): string {
  const text = iconv.decode(bytes, "windows-1252");
  return text.replace(/\ufffd/g, (_, at: number) => bytes.toString("latin1", at, at + 1)).replace(/\r\n?/g, "\n");
}

/** Gives a function as it stands in `earlierText`, where that may differ. Stored baselines hold that fingerprint. */
export type EarlierDecoding = (one: SourceFunction) => Promise<SourceFunction | undefined>;

/** The file is read again only for a function with non-ASCII text, and then once. */
export function earlierDecoding(path: string, stream?: Buffer): EarlierDecoding {
  let functions: Promise<readonly SourceFunction[]> | undefined;
  const read = async (): Promise<readonly SourceFunction[]> => {
    const bytes = stream ?? bytesOf(path);
    if ("refused" in bytes || isUtf8(bytes)) return [];
    const file = await sourceOf(Buffer.from(earlierText(bytes)), path);
    return "refused" in file ? [] : file.functions;
  };
  return async ({ code, name, startLine, endLine }) => {
    if (!/\P{ASCII}/u.test(code)) return undefined;
    functions ??= read();
    const same = (await functions).filter((one) => one.startLine === startLine && one.endLine === endLine);
    const [only, other] = same.filter((one) => one.name === name);
    return other ? undefined : only;
  };
}
