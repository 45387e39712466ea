import { InputError } from "../../../core/errors.js";

/** Whether findings are checked against the known flaw, and by whom. */
export interface JudgeChoice {
  /** `true` or `"model"` has `models.judge` rule on each finding. `"cwe"` compares CWE ids alone, with no call. */
  readonly judge?: boolean | "model" | "cwe" | undefined;
  /** `PROVIDER:NAME`, in place of `models.judge`. It implies `judge`. */
  readonly judgeModel?: string | undefined;
  /** The address of `judgeModel`'s service. */
  readonly judgeBaseUrl?: string | undefined;
}

export function judgeKind({ judge, judgeModel, judgeBaseUrl }: JudgeChoice): "model" | "cwe" | undefined {
  if (judgeBaseUrl !== undefined && judgeModel === undefined)
    throw new InputError("--judge-base-url needs --judge-model, such as openai-compatible:NAME.");
  if (judge === "cwe" && judgeModel !== undefined)
    throw new InputError("--judge cwe calls no model, so it takes no --judge-model.");
  if (judge === "cwe" || judge === "model") return judge;
  if (judge !== undefined && typeof judge !== "boolean")
    throw new InputError(`judge must be true, "model" or "cwe", not ${JSON.stringify(judge)}.`);
  return (judge ?? judgeModel !== undefined) ? "model" : undefined;
}
