import { type ChatReply, type ChatRequest, estimateTokens } from "../../../core/chat.js";
import { isRecord } from "../../../core/json.js";
import type { Run } from "../../run/log/run.js";
import { predictionsOf, UNFINISHED } from "../about.js";
import { compareTallies, type Difference, samplesToTell, sharedTallies } from "../metrics/compare.js";
import { atThreshold } from "../metrics/risk.js";
import { type Score, scorePredictions } from "../metrics/score.js";
import { type Tally, tallyPredictions } from "../metrics/tally.js";

export const SIGNIFICANCE = 0.05;

/** A variant against the baseline that is nearest to it in tokens. */
export interface BaselineTest extends Difference {
  readonly against: string;
  readonly beyondChance: boolean;
  /** The pairs with which a true difference of this size is found 4 times in 5. `null` if none was seen. */
  readonly pairsToTell: number | null;
}

/** A variant's score, and its test. A baseline has no test, and nor has any variant while one is unfinished. */
export interface Tested {
  readonly score: Score;
  readonly test: BaselineTest | null;
}

/** What one variant takes and gives. */
export interface Method extends Tested {
  readonly name: string;
  readonly baseline: boolean;
  /** Input and output, of every reply that it used. */
  readonly tokensPerFunction: number;
  /** Replies that came without their usage, whose tokens are estimated from the text. */
  readonly estimatedReplies: number;
  /** With `threshold`: the same, when the risk decides. */
  readonly atThreshold?: Tested;
}

/** A study's variants by score and tokens. */
export interface EqualCost {
  readonly methods: readonly Method[];
  /** No function of any variant is still to be decided. */
  readonly finished: boolean;
  /** The agents that the baselines seat. */
  readonly sampled: readonly string[];
  /** By the model's label. `null` where none was sent, so that the model's own default held. */
  readonly temperatures: readonly { readonly model: string; readonly temperature: number | null }[];
  readonly threshold?: number | undefined;
}

/** A variant of a study, with its run if it has started. */
export interface Contender {
  readonly name: string;
  readonly baseline?: boolean | undefined;
  readonly run: Run | undefined;
}

function tokensOf(run: Run): Pick<Method, "tokensPerFunction" | "estimatedReplies"> {
  let [tokens, functions, estimatedReplies] = [0, 0, 0];
  for (const { steps } of run.reviews()) {
    functions++;
    for (const step of steps) {
      if (step.kind !== "model" || step.value === undefined) continue;
      const { usage, text } = step.value as ChatReply;
      if (usage) tokens += usage.input + usage.output;
      else {
        const { messages, tools } = step.request as unknown as ChatRequest;
        tokens += estimateTokens([...messages, { role: "assistant", content: text }], tools);
        estimatedReplies++;
      }
    }
  }
  return { tokensPerFunction: tokens / (functions || 1), estimatedReplies };
}

function temperaturesOf(runs: readonly Run[]): EqualCost["temperatures"] {
  const all = runs
    .flatMap(({ manifest }) => manifest.roles)
    .map(({ label: model, identity }) => {
      const { temperature } = {
        ...identity,
        ...(isRecord(identity.extraBody) && identity.extraBody),
      } as typeof identity;
      return { model, temperature: typeof temperature === "number" ? temperature : null };
    });
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
}

function testOf(against: string, baseline: Map<string, Tally>, own: Map<string, Tally>): BaselineTest {
  const [first = [], second = []] = sharedTallies([baseline, own]);
  const difference = compareTallies(first, second);
  return { against, ...difference, beyondChance: difference.p < SIGNIFICANCE, pairsToTell: samplesToTell(difference) };
}

/** Scores each variant, and tests each that is no baseline against the baseline nearest to it in tokens. */
export function equalCost(contenders: readonly Contender[], threshold?: number): EqualCost {
  const finished = contenders.every(
    ({ run }) => run && ![...run.decisions()].some(({ decision }) => UNFINISHED.includes(decision.basis)),
  );
  const sides = contenders.flatMap(({ name, baseline = false, run }) =>
    run ? [{ name, baseline, run, cost: tokensOf(run) }] : [],
  );
  type Side = (typeof sides)[number];
  const baselines = sides.filter(({ baseline }) => baseline);
  const methods = sides.map((side): Method => {
    const distance = ({ cost }: Side): number => Math.abs(cost.tokensPerFunction - side.cost.tokensPerFunction);
    const nearest = finished && !side.baseline ? baselines.toSorted((a, b) => distance(a) - distance(b))[0] : undefined;
    const options = { unknownAsBenign: side.run.manifest.details.unknownAsBenign === true };
    const tested = (from?: number): Tested => {
      const [own = [], other = []] = [side, nearest ?? side].map(({ run }) =>
        from === undefined ? [...predictionsOf(run)] : atThreshold(predictionsOf(run), from),
      );
      return {
        score: scorePredictions(own, options),
        test: nearest ? testOf(nearest.name, tallyPredictions(other, options), tallyPredictions(own, options)) : null,
      };
    };
    const { name, baseline, cost } = side;
    return { name, baseline, ...cost, ...tested(), ...(threshold !== undefined && { atThreshold: tested(threshold) }) };
  });
  const sampled = [...new Set(baselines.flatMap(({ run }) => Object.keys(run.manifest.config?.agents ?? {})))];
  return { methods, finished, sampled, temperatures: temperaturesOf(sides.map(({ run }) => run)), threshold };
}
