import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const unit = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts") && !name.endsWith(".real.test.ts"))
  .map((name) => `test/${name.replaceAll("\\", "/")}`);
const mocking = unit.filter((path) => /\bvi\.(mock|doMock|resetModules)\(/.test(readFileSync(path, "utf8")));

// These tests reach no other host, and reading the certificates would slow each process that they start.
const offline = { env: { NODE_EXTRA_CA_CERTS: "" } };

const shared = { setupFiles: ["test/support/isolate.ts"], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    maxWorkers: availableParallelism(),
    projects: [
      // Loading LangGraph takes longer than most files' tests, so files share their modules unless they replace one.
      {
        test: {
          ...shared,
          ...offline,
          name: "unit",
          include: unit.filter((path) => !mocking.includes(path)),
          isolate: false,
        },
      },
      { test: { ...shared, name: "unit-mocking", include: mocking } },
      {
        test: {
          ...shared,
          name: "real",
          include: ["test/**/*.real.test.ts"],
          // A real model or server takes every core.
          fileParallelism: false,
          testTimeout: 1_200_000,
          hookTimeout: 1_200_000,
        },
      },
    ],
  },
});
