import { expect, it } from "vitest";
import { nearestContext } from "../../../src/inputs/context/nearest.js";

const words = ["a", "b", "c", "d", "e", "f", "g"];
const code = words.join(" + ");
const sharing = (amount: number) => ({ name: `n${amount}`, code: `other(${words.slice(0, amount)})` });

it("keeps the five most similar of each kind, the most similar first", () => {
  const { callers, callees } = nearestContext(code, {
    callers: [1, 7, 0, 4, 2, 6, 3].map(sharing),
    callees: [0, 5].map(sharing),
  });
  expect(callers.map(({ name }) => name)).toEqual(["n7", "n6", "n4", "n3", "n2"]);
  expect(callees.map(({ name }) => name)).toEqual(["n5", "n0"]);
});

it("keeps the order of ties, and leaves out repeats and the function itself", () => {
  const [first, second] = [
    { name: "z", code: "{}" },
    { name: "y", code: "" },
  ];
  const context = nearestContext(code, { callers: [first, { name: "self", code }, second, first], callees: [] });
  expect(context).toEqual({ callers: [first, second], callees: [] });
});
