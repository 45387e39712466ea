import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Status } from "../../../src/io/terminal/status.js";
import type { Progress } from "../../../src/run/execute.js";
import { showProgress } from "../../../src/run/print/progress.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

function screen(terminal?: { isTTY: true; columns: number }) {
  const written: string[] = [];
  return { written, status: new Status({ write: (text: string) => written.push(text), ...terminal }) };
}

function runOf(total: number, mostCalls?: number) {
  const { written, status } = screen();
  const show = showProgress(status);
  const subject = { id: "f", code: "", language: "c", startLine: 1 };
  show({ folder: "run", done: 0, total, mostCalls, spending: { calls: 0, cost: 0 } } as Progress);
  return {
    after(seconds: number, done: number, calls: number) {
      vi.advanceTimersByTime(seconds * 1000);
      show({ folder: "run", done, total, mostCalls, subject, spending: { calls, cost: 0 } } as Progress);
    },
    stepAfter(seconds: number) {
      vi.advanceTimersByTime(seconds * 1000);
      status.notify({ kind: "progress", message: "a writes", done: 1, total: 9, step: true });
      return written.at(-1);
    },
  };
}

test("a log gets a task's time left in whole lines, a few seconds apart", () => {
  const { written, status } = screen();
  for (let done = 0; done <= 12; done++) {
    status.notify({ kind: "progress", message: "Downloading x", done, total: 12 });
    vi.advanceTimersByTime(1000);
  }
  expect(written).toEqual(["Downloading x 0%\n", "Downloading x 41%, 7 s left\n", "Downloading x 83%, 2 s left\n"]);
});

test("a download that starts again is timed from there", () => {
  const { written, status } = screen();
  for (const done of [10, 90, 0, 50]) {
    status.notify({ kind: "progress", message: "x", done, total: 100 });
    vi.advanceTimersByTime(10_000);
  }
  expect(written.at(-1)).toBe("x 50%, 10 s left\n");
});

test("a narrow terminal keeps the figures, and shows the next task at once", () => {
  const { written, status } = screen({ isTTY: true, columns: 20 });
  status.notify({ kind: "progress", message: "Converting a model with a long name", done: 1, total: 2 });
  status.notify({ kind: "progress", message: "Converting a model with a long name", done: 2, total: 2 });
  status.notify({ kind: "progress", message: "Loading", done: 0, total: 1 });
  expect(written.map((text) => text.replace("\r\u001b[K", ""))).toEqual(["Converting a mo 50%", "", "Loading 0%"]);
});

test("a short run's steps show the most time left, which counts down and drops at an early consensus", () => {
  const run = runOf(2, 4);
  expect(run.stepAfter(0)).toBe("[0/2] a writes\n");
  run.after(10, 0, 1);
  expect(run.stepAfter(5)).toBe("[0/2, up to 65 s left] a writes\n");
  run.after(5, 1, 2);
  expect(run.stepAfter(5)).toBe("[1/2, up to 35 s left] a writes\n");
  expect(run.stepAfter(60)).toBe("[1/2] a writes\n");
});

test.each([
  [11, 4, "[1/11, 55 s left] a writes\n"],
  [3, undefined, "[1/3, 7 s left] a writes\n"],
])("a run of %i with at most %s calls each goes by the pace of its reviews", (total, mostCalls, line) => {
  const run = runOf(total, mostCalls);
  run.after(6, 1, 2);
  expect(run.stepAfter(5)).toBe(line);
});
