import { expect, it } from "vitest";
import type { ChatModel } from "../../../core/chat.js";
import { Budget } from "../../../src/run/seam/budget.js";
import { Dispatcher } from "../../../src/run/seam/dispatcher.js";

it("refills every freed slot before it reads any of the replies that arrived together", async () => {
  const events: string[] = [];
  const complete = async (): Promise<{ text: string }> => {
    events.push("sent");
    // Like a socket, this gives each reply in a callback of its own.
    return new Promise((resolve) => setImmediate(resolve, { text: "" }));
  };
  const model: ChatModel = { label: "m", identity: {}, cacheScope: "here", complete };
  const readable = (): boolean => events.push("read") > 0;
  const dispatcher = new Dispatcher({ concurrency: 3, budget: new Budget({}) });
  await Promise.all(
    ["a", "b", "c", "d", "e", "f"].map((subject) => {
      const place = { subject, repeat: 0, agent: "one", round: 0, step: 0 };
      return dispatcher.call(place, { kind: "model", model, request: { messages: [] }, readable }, subject, (it) => it);
    }),
  );
  expect(events).toEqual([...Array(6).fill("sent"), ...Array(6).fill("read")]);
});
