import { expect, it } from "vitest";
import type { ChatModel } from "../../../core/chat.js";
import { Budget } from "../../../src/run/seam/budget.js";
import { answersInMemory } from "../../../src/run/seam/cache.js";
import { sending } from "../../../src/run/seam/call-limits.js";
import { Stopper } from "../../../src/run/seam/stopper.js";

it("refills every freed slot before it reads any of the replies that arrived together", async () => {
  const events: string[] = [];
  const complete = async (): Promise<{ text: string }> => {
    events.push("sent");
    // Like a socket, this gives each reply in a callback of its own.
    return new Promise((resolve) => setImmediate(resolve, { text: "" }));
  };
  const model: ChatModel = { label: "m", identity: {}, cacheScope: "here", complete };
  const readable = (): boolean => events.push("read") > 0;
  const handle = sending(new Stopper(), new Budget({}), 3, answersInMemory());
  await Promise.all(
    [0, 1, 2, 3, 4, 5].map((repeat) => {
      const place = { subject: "f", repeat, agent: "one", round: 0, step: 0 };
      return handle({ place, step: { kind: "model", model, request: { messages: [] }, readable } });
    }),
  );
  expect(events).toEqual([...Array(6).fill("sent"), ...Array(6).fill("read")]);
});
