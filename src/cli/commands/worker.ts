import type { Command } from "commander";
import { Option } from "../commander.js";
import { addConfigFlags, type ConfigFlags, configOptions, type RunFlags, wholeNumber } from "../flags.js";
import type { Session } from "../session.js";

type WorkerFlags = ConfigFlags & Pick<RunFlags, "concurrency" | "cache"> & { readonly redis: string };

export function addWorker(program: Command, session: Session): void {
  const command = program
    .command("worker")
    .description("review functions for each scan or eval that is run with --redis, until interrupted")
    .addOption(new Option("--redis <url>", "the Redis that the runs are announced in").makeOptionMandatory())
    .option("--concurrency <n>", "model calls in flight on this worker (default: 8)", wholeNumber(1))
    .option("--no-cache", "neither read nor write this machine's cache of replies");
  addConfigFlags(command).action(async (flags: WorkerFlags) => {
    const { serve } = await import("../../run/workers/worker/serve.js");
    const { kindOf } = await import("../../run-kinds.js");
    const onWorking = (working: boolean): void => {
      session.running = working;
    };
    await serve({ ...configOptions(flags, session), signal: session.signal, onWorking }, kindOf);
  });
}
