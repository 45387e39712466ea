import { END, START } from "@langchain/langgraph/web";
import { z } from "zod";
import {
  claimsShape,
  FINDING_KEYS,
  findingSchema,
  GIST_KEYS,
  gistIn,
  gistOf,
  listOf,
  oneOf,
  TEXT,
  wordOf,
  YES_OR_NO,
  yesOrNo,
} from "../agents/shapes.js";
import { answerOf, type Gist, type Shape, type Speaker } from "../agents/speaker.js";
import { isSpoken, type Turn } from "../core/decision.js";
import type { NodeConfig } from "../core/seam.js";
import { checkAgents, checkRounds, protocolGraph, type Review, type ReviewGraph } from "./review-state.js";
import { lastWord } from "./rulings.js";

/** VulTrial's roles, such as `createPanel({ preset: "vultrial" })` gives. */
export interface VulTrialOptions {
  readonly researcher: Speaker;
  readonly author: Speaker;
  readonly moderator: Speaker;
  readonly board: Speaker;
  /** The most times that the first three speak. 3 unless set. */
  readonly maxRounds?: number;
}

interface Summary extends Gist {
  readonly settled: boolean;
}

const defence: Shape = { name: "defence", keys: GIST_KEYS, read: gistIn };

const summary: Shape<Summary> = {
  name: "summary",
  keys: { ...GIST_KEYS, settled: YES_OR_NO },
  read({ settled, ...reply }) {
    const gist = gistIn(reply);
    return gist && { ...gist, settled: yesOrNo(settled) === true };
  },
};

const DECISIONS = ["valid", "partially valid", "invalid"] as const;
const SEVERITIES = ["high", "medium", "low", "none"] as const;
const ACTIONS = ["fix immediately", "monitor", "no action"] as const;

const termsSchema = z.object({ decision: wordOf(DECISIONS), severity: wordOf(SEVERITIES), action: wordOf(ACTIONS) });
const rulingsSchema = z.object({ explanation: z.string().catch(""), rulings: z.array(findingSchema.and(termsSchema)) });

const rulings: Shape = {
  name: "rulings",
  keys: {
    explanation: TEXT,
    rulings: listOf({
      ...FINDING_KEYS,
      decision: oneOf(...DECISIONS),
      severity: oneOf(...SEVERITIES),
      action: oneOf(...ACTIONS),
    }),
  },
  read(reply) {
    const given = rulingsSchema.safeParse(reply).data;
    if (!given) return undefined;
    const upheld = given.rulings.filter(
      ({ decision, severity, action }) => decision === "valid" && severity === "high" && action === "fix immediately",
    );
    const each = given.rulings.map(
      ({ explanation, decision, severity, action }) => `${explanation} (${decision}; severity ${severity}; ${action})`,
    );
    return gistOf(upheld, [given.explanation, ...each].join("\n").trim());
  },
};

/**
 * VulTrial, as an uncompiled graph. The researcher accuses, the author defends and the moderator sums up, until the
 * moderator finds the matter settled or `maxRounds` have passed. Then the board rules on each finding: the function
 * is vulnerable if one is valid, of high severity, and to be fixed immediately.
 */
export function createVulTrialGraph(
  options: VulTrialOptions,
): ReviewGraph<"accuse" | "press" | "defend" | "moderate" | "rule" | "decide"> {
  const { researcher, author, moderator, board, maxRounds = 3 } = options;
  checkAgents({ researcher, author, moderator, board });
  checkRounds(maxRounds, 1);

  const roundsHeld = (turns: readonly Turn[]): number => turns.filter(({ agent }) => agent === moderator.name).length;

  /** Everyone hears all that has been said. */
  const turnOf =
    (speaker: Speaker, shape: Shape) =>
    async ({ turns, ...state }: Review, config: NodeConfig): Promise<{ turns: Turn[] }> => {
      const cue = { ...state, round: roundsHeld(turns), heard: turns };
      return { turns: [await speaker.speak(shape, cue, config)] };
    };

  const unlessFailed =
    <Node extends string>(next: Node) =>
    ({ turns }: Review): Node | "decide" =>
      turns.every(isSpoken) ? next : "decide";

  function afterSummary(state: Review): "press" | "rule" | "decide" {
    const isOver = answerOf<Summary>(state.turns.at(-1))?.settled || roundsHeld(state.turns) >= maxRounds;
    return unlessFailed(isOver ? "rule" : "press")(state);
  }

  return protocolGraph(3 * maxRounds + 2)
    .addNode("accuse", turnOf(researcher, claimsShape()))
    .addNode("press", turnOf(researcher, claimsShape()))
    .addNode("defend", turnOf(author, defence))
    .addNode("moderate", turnOf(moderator, summary))
    .addNode("rule", turnOf(board, rulings))
    .addNode("decide", ({ turns }) => ({ decision: lastWord(turns, "board") }))
    .addEdge(START, "accuse")
    .addConditionalEdges("accuse", unlessFailed("defend"), ["defend", "decide"])
    .addConditionalEdges("press", unlessFailed("defend"), ["defend", "decide"])
    .addConditionalEdges("defend", unlessFailed("moderate"), ["moderate", "decide"])
    .addConditionalEdges("moderate", afterSummary, ["press", "rule", "decide"])
    .addEdge("rule", "decide")
    .addEdge("decide", END);
}
