import { isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { setTimeout as delay } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { InputError, messageOf } from "../../../core/errors.js";
import { parseObject } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { scrub } from "../../models/secrets.js";

export const TICK_MS = 1000;
/** A peer that is silent for so many ticks is gone. Ticks stop while Redis is away, so an outage ends nothing. */
export const TIMEOUT_TICKS = 10;
const RECONNECT_MS = 500;
const CONNECT_MS = 10_000;
const EXIT_TIMEOUT_MS = 2000;
/** Never set, and in different hash slots. Deleting both at once fails on a cluster, a replica or a sentinel. */
const PROBE_KEYS = ["vulmoot:probe:a", "vulmoot:probe:b"];
const CLUSTER_ERROR = /^(CROSSSLOT|MOVED|CLUSTERDOWN)\b|in cluster mode/;

/** For clean-up on exit: ignores a failure, and waits only briefly in case Redis is away. */
export async function bestEffort(action: Promise<unknown>): Promise<void> {
  await Promise.race([action.catch(() => {}), delay(EXIT_TIMEOUT_MS, undefined, { ref: false })]);
}

/** An error never shows the address, which may hold a password anywhere if it is malformed. */
export function parseAddress(address: string): { options: RedisOptions; shown: string } {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname) || url.search || url.hash) {
    throw new InputError(
      "--redis must be an address of the form redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. Percent-encode the password.",
    );
  }
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const options: RedisOptions = {
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: percentDecode(url.username) || undefined,
    password: percentDecode(url.password) || process.env.VULMOOT_REDIS_PASSWORD || undefined,
    // Hosted services pick the certificate by the server name (SNI), which ioredis doesn't send by itself.
    ...(url.protocol === "rediss:" && { tls: isIP(host) ? {} : { servername: host } }),
  };
  return { options, shown: `${url.protocol}//${url.host}${url.pathname}` };
}

/** A process's connection to Redis: commands, messages, and a clock. It reconnects by itself. */
export class RedisConnection {
  readonly redis: Redis;
  /** The address, without credentials. */
  readonly shown: string;
  readonly #subscriber: Redis;
  readonly #listeners = new Map<string, (message: unknown) => void>();
  readonly #tickers = new Set<() => void>();
  #timer: NodeJS.Timeout | undefined;
  #fault: string | undefined;

  private constructor(address: string) {
    const { options, shown } = parseAddress(address);
    const reconnect = { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS, disconnectTimeout: 100 };
    this.shown = shown;
    this.redis = new Redis({ ...options, ...reconnect, connectTimeout: CONNECT_MS });
    this.#subscriber = this.redis.duplicate();
    this.#subscriber.on("message", (channel, text) => this.#listeners.get(channel)?.(parseObject(text)));
    for (const client of [this.redis, this.#subscriber]) client.on("error", (error) => this.recordError(error));
  }

  /** Throws `InputError` if Redis can't be used now. */
  static async open(address: string, notify: Notify): Promise<RedisConnection> {
    const connection = new RedisConnection(address);
    const fault = await new Promise<InputError | undefined>((resolve) => {
      const refused = (error: unknown): void => resolve(connection.unusable(error));
      connection.redis.once("error", refused);
      Promise.all([connection.redis.del(PROBE_KEYS), connection.#subscriber.ping()]).then(
        () => resolve(undefined),
        refused,
      );
      setTimeout(refused, CONNECT_MS, "no answer").unref();
    });
    if (fault !== undefined) {
      connection.close();
      throw fault;
    }
    connection.#startTicking(notify);
    return connection;
  }

  get isUp(): boolean {
    return this.redis.status === "ready" && this.#subscriber.status === "ready";
  }

  /** It has no `cause`: the client's own error holds the command that failed, and that may be AUTH. */
  unusable(error: unknown): InputError {
    const said = this.#describe(error);
    const reason = CLUSTER_ERROR.test(said) ? "it is a Redis Cluster, and vulmoot needs a single server" : said;
    return new InputError(`Can't use Redis at ${this.shown}: ${reason}.`);
  }

  /** Takes the error of a command that will be tried again. It is shown at the next tick, unless Redis is simply away. */
  readonly recordError = (error: unknown): void => {
    this.#fault = this.#describe(error);
  };

  /** Calls `ticker` each second in which Redis is there, until the result is called. */
  onTick(ticker: () => void): () => void {
    this.#tickers.add(ticker);
    return () => void this.#tickers.delete(ticker);
  }

  /** A message that is no JSON object arrives as `undefined`. */
  async subscribe(channel: string, listener: (message: unknown) => void): Promise<void> {
    this.#listeners.set(channel, listener);
    await this.#subscriber.subscribe(channel);
  }

  unsubscribe(channel: string): void {
    this.#listeners.delete(channel);
    this.#subscriber.unsubscribe(channel).catch(() => {});
  }

  /** The message may be lost. */
  publish(channel: string, message: object): void {
    if (this.isUp) this.redis.publish(channel, JSON.stringify(message)).catch(this.recordError);
  }

  close(): void {
    clearInterval(this.#timer);
    this.redis.disconnect();
    this.#subscriber.disconnect();
  }

  #describe(error: unknown): string {
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    return scrub(messageOf(cause), [this.redis.options.password ?? ""]).replace(/\.$/, "");
  }

  #startTicking(notify: Notify): void {
    let wasUp = true;
    let lastShown: string | undefined;
    this.#timer = setInterval(() => {
      const [isUp, fault] = [this.isUp, this.#fault];
      this.#fault = undefined;
      if (wasUp && !isUp) notify({ kind: "warning", message: `Redis at ${this.shown} is away. Waiting for it.` });
      if (isUp && !wasUp) notify({ kind: "info", message: `Redis at ${this.shown} is back.` });
      if (isUp && wasUp && fault !== undefined && fault !== lastShown) {
        notify({ kind: "warning", message: `Redis at ${this.shown}: ${fault}. Trying again.` });
        lastShown = fault;
      }
      wasUp = isUp;
      if (!isUp) return;
      // A connection that only listens would never learn that the other end has vanished.
      this.#subscriber.ping().catch(() => {});
      for (const ticker of this.#tickers) ticker();
    }, TICK_MS);
  }
}
