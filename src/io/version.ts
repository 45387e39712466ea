import { createRequire } from "node:module";

let version: string | undefined;

/** This package's version. */
export function packageVersion(): string {
  version ??= (createRequire(import.meta.url)("vulmoot/package.json") as { version: string }).version;
  return version;
}
