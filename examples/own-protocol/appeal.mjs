// A protocol of your own. A screener decides alone, and only a finding goes before a sceptic, who may dismiss it.
import { createReviewGraph, lastWord } from "vulmoot";

/** The sceptic's reply, and what it amounts to. sceptic.yaml asks for the same keys in words. */
const ruling = {
  name: "ruling",
  keys: { reason: { type: "string" }, upheld: { type: "boolean" } },
  read({ reason, upheld }) {
    if (typeof reason !== "string" || typeof upheld !== "boolean") return undefined;
    return { verdict: upheld ? "vulnerable" : "benign", explanation: reason };
  },
};

export default function appeal({ screener, sceptic }) {
  return createReviewGraph()
    .addNode("screen", async (state, config) => ({ turns: [await screener.open(state, config)] }))
    .addNode("appeal", async (state, config) => ({
      turns: [await sceptic.speak(ruling, { ...state, round: 1, heard: state.turns }, config)],
    }))
    .addNode("decide", ({ turns }) => ({ decision: lastWord(turns, turns.length > 1 ? "appeal" : "screened") }))
    .addEdge("__start__", "screen")
    .addConditionalEdges("screen", ({ turns }) =>
      turns.at(-1).opinion?.verdict === "vulnerable" ? "appeal" : "decide",
    )
    .addEdge("appeal", "decide");
}
