import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { createSecureContext, createServer } from "node:tls";
import { expect, it, onTestFinished } from "vitest";
import { RedisConnection } from "../../../src/run/workers/redis-connection.js";
import { pairsFile } from "../../eval/benchmarks.js";
import { modelFlags } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { freePort, REDIS_PASSWORD, startRedis } from "../../support/redis.js";
import { launch, service, until } from "./cluster.js";

const open = (url: string): Promise<RedisConnection> => RedisConnection.open(url, () => {});

/** A TLS front for a Redis that, like a hosted one, has a certificate only for a client that names the server. */
async function behindSni(redisUrl: string) {
  const folder = folderWith();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const context = createSecureContext({ key: readFileSync(key), cert: readFileSync(cert) });
  const server = createServer({ SNICallback: (_name, done) => done(null, context) }, (client) => {
    const redis = connect(Number(new URL(redisUrl).port), "127.0.0.1");
    client.on("error", () => redis.destroy());
    redis.on("error", () => client.destroy());
    client.pipe(redis).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `rediss://:${REDIS_PASSWORD}@localhost:${(server.address() as AddressInfo).port}`, cert };
}

it("runs through a TLS host that needs SNI, and still checks its certificate", async () => {
  const { url, cert } = await behindSni((await startRedis()).url);
  await expect(open(url)).rejects.toThrow(/self.signed certificate/);
  const flags = ["--redis", url, ...modelFlags(await service())];
  const options = { env: { NODE_EXTRA_CA_CERTS: cert } };
  launch(["worker", ...flags], options);
  expect((await launch(["eval", pairsFile(1), ...flags], options).finished).status).toBe(0);
});

it("refuses a Redis Cluster, whether or not it is up, and whatever the database", async () => {
  const { url, client } = await startRedis("--cluster-enabled", "yes", "--cluster-port", `${await freePort()}`);
  await expect(open(url)).rejects.toThrow("it is a Redis Cluster");
  await client.call("cluster", "addslotsrange", 0, 16383);
  await until(async () => String(await client.call("cluster", "info")).includes("cluster_state:ok"));
  for (const address of [url, `${url}/1`]) await expect(open(address)).rejects.toThrow("it is a Redis Cluster");
});

it("refuses a read-only replica", async () => {
  const { url } = await startRedis("--replicaof", "127.0.0.1", `${await freePort()}`);
  await expect(open(url)).rejects.toThrow("read only replica");
});
