import { execFileSync } from "node:child_process";

/** Brings dist/ up to date once, for the tests that run the command or an example. */
export function setup(): void {
  execFileSync(process.execPath, ["scripts/build.mjs", "--quick"], { stdio: "inherit" });
}
