import { Status } from "../terminal/status.js";
import { type Paint, paintFor } from "../terminal/text.js";

/** One invocation of the command: where it prints, and how it will exit. */
export class Session {
  readonly status = new Status(process.stderr);
  readonly paint: Paint = paintFor(process.stdout);
  exitStatus = 0;
  #interrupts: AbortController | undefined;

  /** Writes the command's result to standard output. */
  print(text: string): void {
    this.status.clear();
    process.stdout.write(text);
  }

  /** Aborted by the first Ctrl-C or SIGTERM. A second one exits at once, which loses only the calls in flight. */
  get signal(): AbortSignal {
    if (this.#interrupts) return this.#interrupts.signal;
    const controller = new AbortController();
    for (const name of ["SIGINT", "SIGTERM"]) {
      process.on(name, () => {
        if (controller.signal.aborted || !this.running) process.exit(3);
        this.status.print("Stopping. Interrupt again not to wait for the calls in flight.");
        controller.abort();
      });
    }
    this.#interrupts = controller;
    return controller.signal;
  }

  /** Whether reviews have begun. Until then an interrupt has nothing to wait for. */
  running = false;
}
