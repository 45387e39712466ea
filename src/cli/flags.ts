import type { Command, Option as Flag } from "commander";
import type { ConfigOptions, FoundConfig } from "../config/setup/options.js";
import type { RunOptions } from "../run/options.js";
import { InvalidArgumentError, Option } from "./commander.js";
import type { Session } from "./session.js";
import { setTracing } from "./tracing.js";

export type Format = "text" | "json" | "sarif" | "markdown" | "csv" | "latex";

export type ConfigFlags = Pick<ConfigOptions, "config" | "preset" | "set" | "baseUrl"> & {
  readonly model?: string;
  readonly trace?: boolean;
};
export type RunFlags = ConfigFlags &
  Pick<
    RunOptions,
    | "out"
    | "resume"
    | "concurrency"
    | "dryRun"
    | "maxCalls"
    | "maxCost"
    | "maxMinutes"
    | "cache"
    | "batch"
    | "batchTokens"
    | "redis"
  >;

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} up.`);
  };
}

function amountOf(unit: string): (text: string) => number {
  return (text) => {
    if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
    throw new InvalidArgumentError(`It must be an amount of ${unit}, such as 2.50.`);
  };
}

export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** The first format is the default. */
export function formatFlag(...formats: (Format | "jsonl")[]): Flag {
  return new Option("--format <format>", "what goes to standard output").choices(formats).default(formats[0]);
}

const ELSEWHERE = "Making the calls elsewhere:";

export function redisFlag(): Flag {
  const description = "call no model here; hand the functions to workers through this Redis";
  return new Option("--redis <url>", description).helpGroup(ELSEWHERE);
}

export function addConfigFlags(command: Command): Command {
  return command
    .optionsGroup("Models and config:")
    .option(
      "--config <file>",
      "a YAML or JSON config, which is then trusted (default: vulmoot.config.yaml, if present)",
    )
    .option("--preset <name>", "the preset that the config is merged over")
    .option("--set <key=value>", "set one key of the config, last of all; may be repeated", repeatable)
    .option("--model <provider:name>", "replace every chat model, such as ollama:phi4:14b")
    .option("--base-url <url>", "the address of that model's service")
    .option("--trace", "send every prompt and reply, and so the code, to LangSmith");
}

export function addRunFlags(command: Command, { dryRun = true } = {}): Command {
  addConfigFlags(command)
    .optionsGroup("The run:")
    .option("--out <dir>", "the run's folder (default: a new one in the data folder)")
    .option("--resume", "go on with the run that is in --out")
    .option("--concurrency <n>", "model calls in flight, all models together (default: 8)", wholeNumber(1))
    .option("--no-cache", "neither read nor write the cache of replies")
    .optionsGroup("Spending:");
  if (dryRun) command.option("--dry-run", "make no call; estimate the calls, tokens and cost");
  return command
    .option("--max-calls <n>", "send at most this many requests", wholeNumber(0))
    .option("--max-cost <usd>", "spend at most this much, by the prices in the config", amountOf("US dollars"))
    .option("--max-minutes <n>", "stop after this long, giving up the calls in flight", amountOf("minutes"))
    .optionsGroup(ELSEWHERE)
    .option("--batch", "send nothing; write the open requests to requests.jsonl in the run's folder")
    .option("--batch-tokens <n>", "with --batch, put at most about this many prompt tokens in a file", wholeNumber(1));
}

/** Turns flags into the library's options. Unlike the library, the command also looks for a config file. */
export function configOptions<Flags extends ConfigFlags>(
  { trace = false, ...flags }: Flags,
  session: Session,
): Omit<Flags, "trace"> & FoundConfig & ConfigOptions {
  setTracing(trace);
  return { ...flags, findConfig: true, notify: session.status.notify };
}

export async function runOptions<Flags extends RunFlags>(
  flags: Flags,
  session: Session,
): Promise<Omit<Flags, "trace"> & FoundConfig & RunOptions> {
  const { showProgress } = await import("../run/print/progress.js");
  const show = showProgress(session.status);
  const onProgress: RunOptions["onProgress"] = (progress) => {
    session.running = true;
    show(progress);
  };
  return {
    ...configOptions(flags, session),
    signal: session.signal,
    onProgress,
    onBatch: (batch) => session.batches.push(batch),
  };
}
