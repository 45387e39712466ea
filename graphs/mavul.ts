import { END, START } from "@langchain/langgraph/web";
import type { Agent } from "../agents/agent.js";
import { GIST_KEYS, gistIn, TEXT, YES_OR_NO, yesOrNo } from "../agents/shapes.js";
import { answerOf, type Gist, type Shape, type Speaker } from "../agents/speaker.js";
import { type Decision, isSpoken, type SpokenTurn, type Turn } from "../core/decision.js";
import type { NodeConfig } from "../core/seam.js";
import { lastRound } from "../core/turns.js";
import { checkAgents, checkRounds, protocolGraph, type Review, type ReviewGraph } from "./review-state.js";
import { lastWord } from "./rulings.js";

/** MAVUL's two roles, such as `createPanel({ preset: "mavul" })` gives. */
export interface MavulOptions {
  readonly analyst: Agent;
  /** Without one, the analyst's first answer is the verdict. */
  readonly architect?: Speaker | undefined;
  /** The most answers by the analyst, its first included. 3 unless set. */
  readonly maxRounds?: number;
}

interface Feedback extends Gist {
  readonly agrees: boolean;
}

/** The architect may share the verdict and still object, to the weakness named. It can't object without evidence. */
function feedbackOn({ opinion }: SpokenTurn): Shape<Feedback> {
  return {
    name: "feedback",
    keys: { ...GIST_KEYS, agrees: YES_OR_NO, check: TEXT },
    read({ agrees: said, check, ...reply }) {
      const gist = gistIn(reply);
      if (!gist) return undefined;
      if (gist.verdict === opinion.verdict && yesOrNo(said) !== false) return { ...gist, agrees: true };
      if (typeof reply.explanation !== "string" || !reply.explanation.trim()) return undefined;
      const advice = typeof check === "string" && check.trim() ? `\nTo check: ${check.trim()}` : "";
      return { ...gist, explanation: `Objection: ${gist.explanation}${advice}`, agrees: false };
    },
  };
}

/**
 * MAVUL, as an uncompiled graph. The analyst answers, the architect reviews all that it has done, and so on until the
 * architect agrees or the analyst has answered `maxRounds` times. The analyst's last answer is the verdict.
 */
export function createMavulGraph(options: MavulOptions): ReviewGraph<"analyse" | "reflect" | "review" | "decide"> {
  const { analyst, architect, maxRounds = 3 } = options;
  checkAgents({ analyst, ...(architect && { architect }) });
  checkRounds(maxRounds, 1);

  const answers = (turns: readonly Turn[]): SpokenTurn[] =>
    turns.filter(isSpoken).filter(({ agent }) => agent === analyst.name);
  const feedback = (turns: readonly Turn[]): SpokenTurn[] =>
    turns.filter(isSpoken).filter(({ agent }) => agent !== analyst.name);
  const isAgreed = (turns: readonly Turn[]): boolean => answerOf<Feedback>(turns.at(-1))?.agrees === true;

  async function analyse(state: Review, config: NodeConfig): Promise<{ turns: Turn[] }> {
    return { turns: [await analyst.open(state, config)] };
  }

  async function review({ turns, ...state }: Review, config: NodeConfig): Promise<{ turns: Turn[] }> {
    const shape = feedbackOn(turns.at(-1) as SpokenTurn);
    const cue = { ...state, round: lastRound(turns), heard: turns };
    return { turns: [await (architect as Speaker).speak(shape, cue, config)] };
  }

  /** The analyst's memory is its whole trajectory, and the feedback of every round. */
  async function reflect({ turns, ...state }: Review, config: NodeConfig): Promise<{ turns: Turn[] }> {
    const hearing = { ...state, round: lastRound(turns) + 1, own: answers(turns), peers: feedback(turns) };
    return { turns: [await analyst.respond(hearing, config)] };
  }

  /** Nobody would act on a review of the last answer, so there is none. */
  function afterAnswer({ turns }: Review): "review" | "decide" {
    return architect && turns.every(isSpoken) && answers(turns).length < maxRounds ? "review" : "decide";
  }

  function afterReview({ turns }: Review): "reflect" | "decide" {
    return turns.every(isSpoken) && !isAgreed(turns) ? "reflect" : "decide";
  }

  function decide({ turns }: Review): { decision: Decision } {
    return { decision: lastWord(turns, isAgreed(turns) ? "consensus" : "last-answer", answers(turns).at(-1)) };
  }

  return protocolGraph(2 * maxRounds)
    .addNode("analyse", analyse)
    .addNode("review", review)
    .addNode("reflect", reflect)
    .addNode("decide", decide)
    .addEdge(START, "analyse")
    .addConditionalEdges("analyse", afterAnswer, ["review", "decide"])
    .addConditionalEdges("review", afterReview, ["reflect", "decide"])
    .addConditionalEdges("reflect", afterAnswer, ["review", "decide"])
    .addEdge("decide", END);
}
