import { expect, test, vi } from "vitest";
import type { ChatModel } from "../../../core/chat.js";
import { CallError, failureOf } from "../../../core/errors.js";
import type { ModelStep } from "../../../core/seam.js";
import type { StepEvent } from "../../../src/run/log/format.js";
import { answersInMemory } from "../../../src/run/seam/cache.js";
import { cached } from "../../../src/run/seam/cached.js";
import { identicalInFlight } from "../../../src/run/seam/in-flight.js";
import type { Answer, Call } from "../../../src/run/seam/layer.js";
import { otherRuns } from "../../../src/run/seam/other-runs.js";
import { ownLog } from "../../../src/run/seam/own-log.js";
import { retries } from "../../../src/run/seam/retries.js";
import { slots } from "../../../src/run/seam/slots.js";

const model: ChatModel = { label: "m", identity: {}, cacheScope: "here", complete: vi.fn() };
const REFUSED: Answer = { failure: { reason: "refused", message: "No." }, origin: "live" };

function callOf(content: string, round = 0, asked = model): Call<ModelStep> {
  const request = { messages: [{ role: "user" as const, content }] };
  const place = { subject: "f", repeat: 0, agent: "one", round, step: 0 };
  return { place, step: { kind: "model", model: asked, request, readable: () => true } };
}

const saying = (text: string, more = {}) =>
  vi.fn(async (): Promise<Answer> => ({ value: { text, ...more }, origin: "live" }));

async function logged(call: Call, next: () => Promise<Answer>): Promise<StepEvent> {
  const steps: StepEvent[] = [];
  await ownLog({ steps: [], turns: [] }, (event) => steps.push(event))(call, next);
  return steps[0] as StepEvent;
}

test("a run's own log answers the same request, and hands on a changed one", async () => {
  const layer = ownLog({ steps: [await logged(callOf("a"), saying("old"))], turns: [] }, () => {});
  expect((await layer(callOf("a"), saying("new"))).value).toEqual({ text: "old" });
  expect((await layer(callOf("b"), saying("new"))).value).toEqual({ text: "new" });
});

test("another release's reply is known by its place, until an earlier step gets a new answer", async () => {
  const steps = [await logged(callOf("a"), async () => REFUSED), await logged(callOf("b", 1), saying("old"))];
  const layer = ownLog({ steps: steps.map((step) => ({ ...step, version: "0.0.1" })), turns: [] }, () => {});
  expect((await layer(callOf("reworded", 1), saying("new"))).value).toEqual({ text: "old" });
  await layer(callOf("a"), saying("new"));
  expect((await layer(callOf("reworded", 1), saying("new"))).value).toEqual({ text: "new" });
});

test("another run's refusal is reused, but not on a retry", async () => {
  const layer = otherRuns([{ steps: [await logged(callOf("a"), async () => REFUSED)], turns: [] }]);
  expect(await layer(callOf("a"), saying("new"))).toEqual({ ...REFUSED, origin: "log" });
  expect((await layer({ ...callOf("a"), isRetry: true }, saying("new"))).origin).toBe("live");
});

test("the cache drops a reply once the service names another model", async () => {
  const layer = cached(answersInMemory());
  await layer(callOf("a"), saying("old", { model: "m-january" }));
  expect((await layer(callOf("a"), saying("unused"))).origin).toBe("cache");
  await layer(callOf("b"), saying("other", { model: "m-june" }));
  expect((await layer(callOf("a"), saying("new", { model: "m-june" }))).value).toMatchObject({ text: "new" });
});

test("an offline run doesn't ask a server what it serves", async () => {
  const served = vi.fn();
  await cached(answersInMemory(), { offline: true })(callOf("a", 0, { ...model, served }), saying("a"));
  expect(served).not.toHaveBeenCalled();
});

test("identical calls in flight are sent once", async () => {
  const [layer, next] = [identicalInFlight(), saying("a")];
  const answers = await Promise.all(["a", "a", "b"].map((content) => layer(callOf(content), next)));
  expect(answers.map(({ origin }) => origin)).toEqual(["live", "cache", "live"]);
  expect(next).toHaveBeenCalledTimes(2);
});

test("a reply is logged before its slot is freed", async () => {
  const [layer, events] = [slots(1), [] as string[]];
  const send = async (): Promise<Answer> => ({ value: events.push("sent"), origin: "live" });
  await Promise.all([0, 1].map(() => layer({ ...callOf("a"), logNow: () => events.push("logged") }, send)));
  expect(events).toEqual(["sent", "logged", "sent", "logged"]);
});

test("a retried call's answer holds the bill of every attempt", async () => {
  const error = new CallError("failed", "Empty.", { retry: () => 0 });
  const failedUsage = { input: 5, cachedInput: 1, output: 2 };
  const empty: Answer = { failure: failureOf(error), error, origin: "live", cost: 1, failedUsage };
  const answers: Answer[] = [empty, empty, { value: { text: "a" }, origin: "live", cost: 4 }];
  const answer = await retries(new AbortController().signal)(callOf("a"), async () => answers.shift() as Answer);
  expect(answer).toMatchObject({ sent: 3, cost: 6, failedUsage: { input: 10, cachedInput: 2, output: 4 } });
});
