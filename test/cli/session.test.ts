import { expect, onTestFinished, test } from "vitest";
import { ROOT, startNode } from "../support/command.js";

/** A process that is busy, as in a long diff, from the moment that `start` says. It gives up after 10 s. */
function busy(start: string): ReturnType<typeof startNode> {
  const program = `
    import { Session } from ${JSON.stringify(`${ROOT}dist/src/cli/session.js`)};
    const session = new Session();
    const { signal } = session;
    const compute = () => {
      console.log("busy");
      for (const end = Date.now() + 10_000; Date.now() < end; );
      process.exit(0);
    };
    ${start}`;
  const started = startNode(["--input-type=module", "--eval", program]);
  onTestFinished(() => void started.child.kill("SIGKILL"));
  return started;
}

test.each([
  ["before any call, the first signal", "compute();", "SIGINT"],
  [
    "with calls in flight, the second signal",
    `session.running = true;
    signal.addEventListener("abort", () => { session.running = true; compute(); });
    setTimeout(() => {}, 10_000);
    process.kill(process.pid, "SIGINT");`,
    "SIGTERM",
  ],
] as const)("%s ends a long computation at once", async (_, start, signal) => {
  const { child, finished } = busy(start);
  child.stdout?.once("data", () => child.kill(signal));
  expect((await finished).stdout).toBe("busy\n");
  expect(child.signalCode).toBe(signal);
});

test.each(["SIGINT", "SIGTERM"] as const)(
  "a %s that npm forwards is not the second, but a later one is",
  async (name) => {
    const { child, finished } = busy(`session.running = true;
    signal.addEventListener("abort", () => {
      process.kill(process.pid, "${name}");
      setTimeout(() => console.log("survived"), 50);
    });
    setTimeout(() => {}, 10_000);
    process.kill(process.pid, "${name}");`);
    child.stderr?.once("data", () => child.kill(name));
    expect(await finished).toMatchObject({ stdout: "survived\n", stderr: expect.stringContaining("Interrupt again") });
    expect(child.signalCode).toBe(name);
  },
);
