import { END, type LangGraphRunnableConfig, Send, START } from "@langchain/langgraph/web";
import { z } from "zod";
import { type Claims, claimsShape, type Finding, gistOf, listOf, TEXT, WHOLE_NUMBER } from "../agents/shapes.js";
import { answerOf, type Shape, type Speaker } from "../agents/speaker.js";
import { type Decision, isSpoken, type Turn } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import type { NodeConfig } from "../core/seam.js";
import { checkAgents, checkInvocation, protocolGraph, type Review, type ReviewGraph } from "./review-state.js";
import { lastWord } from "./rulings.js";

/** GPTLens's roles, such as `createPanel({ preset: "gptlens" })` gives. */
export interface GptLensOptions {
  readonly auditors: readonly Speaker[];
  readonly critic: Speaker;
}

const FINDINGS_EACH = 3;
const THRESHOLD = 5;

const number = z.union([
  z.number(),
  z
    .string()
    .regex(/^\d+(\.\d+)?$/)
    .transform(Number),
]);
const mark = number.pipe(z.number().min(0).max(9));
const scoresSchema = z.array(
  z.object({
    finding: number,
    explanation: z.string().catch(""),
    correctness: mark,
    severity: mark,
    profitability: mark,
  }),
);

function scoresOf(findings: readonly Finding[]): Shape {
  const marks = { correctness: WHOLE_NUMBER, severity: WHOLE_NUMBER, profitability: WHOLE_NUMBER };
  return {
    name: "scores",
    keys: { scores: listOf({ finding: WHOLE_NUMBER, explanation: TEXT, ...marks }) },
    read(reply) {
      const scores = scoresSchema.safeParse(reply.scores).data ?? [];
      const ranked = findings
        .flatMap((finding, index) => {
          const given = scores.findLast((score) => score.finding === index + 1);
          if (!given) return [];
          const { correctness, severity, profitability } = given;
          const score = 0.5 * correctness + 0.25 * severity + 0.25 * profitability;
          const parts = `correctness ${correctness}, severity ${severity}, profitability ${profitability}`;
          return { ...finding, score, text: `${finding.explanation}\nScore ${score} (${parts}). ${given.explanation}` };
        })
        .sort((a, b) => b.score - a.score);
      const upheld = ranked.filter(({ score }) => score >= THRESHOLD);
      // A finding that was passed over is not one that was dismissed.
      if (upheld.length === 0 && ranked.length < findings.length) return undefined;
      return gistOf(upheld, (upheld.length > 0 ? upheld : ranked).map(({ text }) => text.trim()).join("\n\n"));
    },
  };
}

/**
 * GPTLens, as an uncompiled graph. Each auditor alone names up to 3 weaknesses, and the critic scores them all. The
 * function is vulnerable if for one of them 0.5 correctness + 0.25 severity + 0.25 profitability reaches 5.
 */
export function createGptLensGraph(options: GptLensOptions): ReviewGraph<"audit" | "criticise" | "decide"> {
  const { auditors, critic } = options;
  if (!Array.isArray(auditors) || auditors.length === 0) throw new InputError("GPTLens needs at least one auditor.");
  checkAgents({ ...Object.fromEntries(auditors.map((auditor, index) => [`auditors[${index}]`, auditor])), critic });

  function begin(state: Review, config: LangGraphRunnableConfig): Send[] {
    checkInvocation(state, config);
    return auditors.map((_, auditorIndex) => new Send("audit", { ...state, auditorIndex }));
  }

  async function audit(
    { auditorIndex, ...state }: Review & { auditorIndex: number },
    config: NodeConfig,
  ): Promise<{ turns: Turn[] }> {
    const auditor = auditors[auditorIndex] as Speaker;
    return { turns: [await auditor.speak(claimsShape(FINDINGS_EACH), { ...state, round: 0 }, config)] };
  }

  async function criticise({ turns, ...state }: Review, config: NodeConfig): Promise<{ turns: Turn[] }> {
    const findings = turns.flatMap((turn) => answerOf<Claims>(turn)?.findings ?? []);
    if (findings.length === 0 || !turns.every(isSpoken)) return { turns: [] };
    const exhibit = findings.map((finding, index) => ({ finding: index + 1, ...finding }));
    return { turns: [await critic.speak(scoresOf(findings), { ...state, round: 1, exhibit }, config)] };
  }

  function decide({ turns }: Review): { decision: Decision } {
    return { decision: lastWord(turns, turns.at(-1)?.agent === critic.name ? "score" : "consensus") };
  }

  return protocolGraph(3)
    .addNode("audit", audit)
    .addNode("criticise", criticise)
    .addNode("decide", decide)
    .addConditionalEdges(START, begin, ["audit"])
    .addEdge("audit", "criticise")
    .addEdge("criticise", "decide")
    .addEdge("decide", END);
}
