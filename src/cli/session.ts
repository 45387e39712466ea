import { Status } from "../io/terminal/status.js";
import { type Paint, paintFor } from "../io/terminal/text.js";
import type { Batch } from "../run/batch/write.js";
import { setTracing } from "./tracing.js";

const SIGNALS = ["SIGINT", "SIGTERM"];

/** Under `npx`, one Ctrl-C arrives twice: from the terminal, and forwarded by npm. A repeat this soon is ignored. */
const DUPLICATE_SIGNAL_MS = 500;

/** One invocation of the command: where it prints, and how it will exit. */
export class Session {
  readonly status = new Status(process.stderr);
  readonly paint: Paint = paintFor(process.stdout);
  exitStatus = 0;
  /** What `--batch` has written in this invocation. */
  readonly batches: Batch[] = [];
  readonly #interrupts = new AbortController();
  /** Aborted by the first Ctrl-C or SIGTERM that comes while `running`. */
  readonly signal: AbortSignal = this.#interrupts.signal;
  #listening = false;
  #stopNotice: string | undefined;

  constructor() {
    setTracing(false);
  }

  /** Whether the result lacks replies that a batch has yet to bring. Scores are then not printed. */
  get waitsForBatch(): boolean {
    return this.batches.some(({ files, heldBack }) => files.length > 0 || heldBack > 0);
  }

  /** Writes the command's result to standard output. */
  print(text: string): void {
    this.#showStopNotice();
    this.status.clear();
    process.stdout.write(text);
  }

  /**
   * Whether calls may be in flight. Only then, and only once, is a signal caught. Any other is left to the system, which
   * ends the process even in the middle of a long computation, where no listener would be called.
   */
  set running(running: boolean) {
    const listening = running && !this.signal.aborted;
    if (listening === this.#listening) return;
    this.#listening = listening;
    for (const name of SIGNALS) process[listening ? "on" : "off"](name, this.#interrupt);
  }

  // Deferred, since a library that cleans up on a signal ends the process if it finds no other listener.
  readonly #interrupt = (name: NodeJS.Signals): void =>
    process.nextTick(() => {
      if (this.signal.aborted) return;
      const ignore = (): void => {};
      process.on(name, ignore);
      this.running = false;
      this.#stopNotice = "Stopping. Interrupt again not to wait for the calls in flight.";
      setTimeout(() => {
        process.off(name, ignore);
        this.#showStopNotice();
      }, DUPLICATE_SIGNAL_MS);
      this.#interrupts.abort();
    });

  /** The notice invites a second signal, so it waits until one would count, or until the result is printed. */
  #showStopNotice(): void {
    if (this.#stopNotice) this.status.print(this.#stopNotice);
    this.#stopNotice = undefined;
  }
}
