import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { folderWith } from "./files.js";

export const REDIS_PASSWORD = "hunter2-of-redis";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export interface TestRedis {
  /** With the password. */
  readonly url: string;
  readonly client: Redis;
  /** Kills it, and with that all that it held. */
  kill(): Promise<void>;
  start(): Promise<void>;
}

/** A Redis with no persistence, for one test. */
export async function startRedis(...flags: string[]): Promise<TestRedis> {
  const port = await freePort();
  const args = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--requirepass", REDIS_PASSWORD];
  let server: ChildProcess;
  const start = (): Promise<void> =>
    new Promise((resolve, reject) => {
      server = spawn("redis-server", [...args, ...flags], { cwd: folderWith() });
      server.once("error", reject).once("exit", () => reject(new Error("redis-server did not start.")));
      server.stdout?.on("data", (data) => /Ready to accept/.test(data) && resolve());
    });
  const kill = async (): Promise<void> => void (server.kill("SIGKILL") && (await once(server, "exit")));
  await start();
  const url = `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`;
  const client = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => {});
  onTestFinished(async () => {
    client.disconnect();
    await kill();
  });
  return { url, client, kill, start };
}
