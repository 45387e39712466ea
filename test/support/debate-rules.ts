import { digest } from "../../core/json.js";
import type { ConfigOptions } from "../../src/index.js";

const screen = { agent: "abductive", below: 30 };
const ring = { deductive: ["inductive"], inductive: ["abductive"], abductive: ["deductive"] };

/** A config for each rule of the debate, and one with all of them. */
export const RULES: Record<string, ConfigOptions> = {
  threshold: { debate: { threshold: 40 } },
  screen: { debate: { screen } },
  samples: { agents: { abductive: { samples: 3 } }, debate: { maxRounds: 1 } },
  "hears: none": { debate: { hears: "none" } },
  "votes: false": { agents: { deductive: { votes: false } } },
  judge: { agents: { judge: { strategy: "rules" } }, debate: { judge: "judge", maxRounds: 1 } },
  agree: { agents: { abductive: { samples: 2 } }, debate: { agree: 3 } },
  order: { debate: { order: "in-turn", maxRounds: 1 } },
  "all rules": {
    agents: { abductive: { samples: 3 }, deductive: { votes: false }, judge: {} },
    debate: { threshold: 40, screen, hears: ring, judge: "judge", agree: 3, order: "in-turn", anonymous: true },
  },
};

/** A reply that follows from the whole request, so that any other prompt shows in the run. */
export function riskByRequest({ body }: { body: { messages: unknown } }): string {
  const hash = digest(body.messages);
  const risk = Math.max(Number.parseInt(hash.slice(0, 4), 16) % 100, 2);
  return JSON.stringify({ explanation: hash, verdict: risk < 50 ? "benign" : "vulnerable", risk });
}
