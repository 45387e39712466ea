import type { Task } from "./task.js";

const TASKS = new Map<string, () => Promise<Task>>([
  ["distill", async () => (await import("../kb/distill/task.js")).distillTask],
  ["judge", async () => (await import("../eval/judge/task.js")).judgeTask],
]);

/** The task of a command, as a run's manifest names it. A command that reviews functions has none. */
export async function taskOf(command: string): Promise<Task | undefined> {
  return TASKS.get(command)?.();
}
