import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

// Tests see none of the developer's keys, caches or imported knowledge. Only downloaded weights are shared.
process.env.VULMOOT_MODELS ??= join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "vulmoot", "models");
const home = mkdtempSync(join(tmpdir(), "vulmoot-test-"));
process.env.VULMOOT_TEST_HOME = home;
process.env.XDG_CACHE_HOME = join(home, "cache");
process.env.XDG_DATA_HOME = join(home, "data");
for (const name of Object.keys(process.env)) {
  if (/_API_KEY$|^LANGSMITH_|^LANGCHAIN_/.test(name)) delete process.env[name];
}
fc.configureGlobal({ seed: 20261225 });

// The next test file runs in this process too.
const start = process.cwd();
afterAll(() => {
  process.chdir(start);
  rmSync(home, { recursive: true, force: true });
});
