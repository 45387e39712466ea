import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { modelFlags, vulmootProcess } from "../support/command.js";
import { CODE } from "../support/panel.js";
import { startService } from "../support/service.js";

test.each([
  [[], false],
  [["--trace"], true],
])("with LangChain's variables set, a scan with the flags %j uploads traces: %s", async (flags, uploads) => {
  const service = await startService(() => JSON.stringify({ explanation: "Checked.", verdict: "benign" }));
  const paths: unknown[] = [];
  const collector = createServer((request, response) => {
    paths.push(request.url);
    request.resume().on("end", () => response.end("{}"));
  });
  await new Promise<void>((resolve) => collector.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => service.close().then(() => void collector.close()));
  const env = {
    LANGSMITH_TRACING: "true",
    LANGCHAIN_TRACING_V2: "true",
    LANGCHAIN_VERBOSE: "true",
    LANGSMITH_API_KEY: "test",
    LANGSMITH_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
  };
  const args = ["scan", "-", "--format=json", ...modelFlags(service), ...flags];
  const { stdout } = await vulmootProcess(args, { env, stdin: CODE });
  expect(JSON.parse(stdout).results).toMatchObject([{ verdict: "benign" }]);
  expect(paths.some((path) => String(path).includes("runs"))).toBe(uploads);
});
