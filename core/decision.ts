import { z } from "zod";
import { type Failure, failureReasons } from "./errors.js";

const verdictSchema = z.enum(["vulnerable", "benign"]);

/** What an agent can conclude. */
export type Verdict = z.infer<typeof verdictSchema>;

export const failureSchema = z.object({ reason: z.enum(failureReasons), message: z.string() });

/** The chance, in percent, that a function holds a real vulnerability. */
export const riskSchema = z.number().min(0).max(100);

/** From the least harm to the most. */
export const severities = ["low", "medium", "high", "critical"] as const;

/** How much harm a flaw can do. */
export type Severity = (typeof severities)[number];

const opinionSchema = z.object({
  explanation: z.string(),
  verdict: verdictSchema,
  /** From 0 to 100. Absent unless the agent stated it clearly. */
  risk: riskSchema.optional(),
  /** Whether the change under review brought the flaw. Absent unless the agent said so clearly. */
  introduced: z.boolean().optional(),
  /** Absent unless the agent found a flaw, and rated it. */
  severity: z.enum(severities).optional(),
  /** The change that the agent suggests. It is only ever shown. */
  fix: z.string().optional(),
  cwe: z.array(z.string()),
  /** Cited lines that lie in the function. */
  lines: z.array(z.number()),
  /** Cited ids of rules and precedents that were retrieved. */
  cites: z.array(z.string()),
  /** Citations that failed the check. */
  unsupported: z.object({ lines: z.array(z.number()), cites: z.array(z.string()) }),
});

/** One agent's view of one function, with its citations checked. */
export type Opinion = z.infer<typeof opinionSchema>;

const referenceSchema = z.object({ id: z.string(), text: z.string() });

/** A rule, a precedent or other knowledge, as an agent is shown it. The agent cites it by `id`. */
export type Reference = z.infer<typeof referenceSchema>;

const toolUseSchema = z.object({
  name: z.string(),
  /** As the model wrote them: the text of a JSON object, unless it erred. */
  arguments: z.string(),
  /** As the model was shown it, with any code fenced. */
  output: z.string(),
});

/** A tool that an agent called, and what came back. */
export type ToolUse = z.infer<typeof toolUseSchema>;

const turnFields = {
  agent: z.string(),
  /** 0 for an opening opinion. */
  round: z.int(),
  /** 1 for the agent's second turn in this round, and so on. Absent for its first. */
  sample: z.int().positive().optional(),
  /** In a log: the turn was replaced in a fork or in the graph's state, so it is not what the agent said. */
  edited: z.boolean().optional(),
  /** The other agents whose opinions it was shown. Absent in a log that was written without it. */
  heard: z.array(z.string()).optional(),
  /** The model that the service says gave its last reply. Absent if the service named none. */
  model: z.string().optional(),
  /** All that the shape of a `speak` read from the reply. */
  answer: z.unknown().optional(),
  /** What the agent looked up. Only its first turn has any. */
  references: z.array(referenceSchema).optional(),
  /** The ids of what was left out of the prompt to fit the model's context. */
  shed: z.array(z.string()).optional(),
  /** The tools that the agent called in this turn, in order. */
  tools: z.array(toolUseSchema).optional(),
};

export const turnSchema = z.union([
  z.object({ ...turnFields, opinion: opinionSchema, failure: z.undefined().optional() }),
  z.object({ ...turnFields, failure: failureSchema, opinion: z.undefined().optional() }),
]);

/** One agent speaking once. It holds an `opinion`, or the `failure` that left it without one. */
export type Turn = z.infer<typeof turnSchema>;

/** A turn that ended with an opinion. */
export type SpokenTurn = Extract<Turn, { opinion: Opinion }>;

export const decisionSchema = z.object({
  /** `unknown` means that no answer could be had. It never stands for `benign`. */
  verdict: z.enum(["vulnerable", "benign", "unknown"]),
  /** How the verdict came about, such as `consensus` or `deadlock`, or the reason for `unknown`. */
  basis: z.string(),
  /** The mean risk of the voting agents' last opinions. Absent if one of them stated none. */
  risk: riskSchema.optional(),
  /** Of a finding in a change: true if an agent says that the change brought it, false if all say that it is old. */
  introduced: z.boolean().optional(),
  /** The highest severity among the agents who found a flaw. Absent if one who stated none might have put it higher. */
  severity: z.enum(severities).optional(),
  /** The fix that the agent with the gravest finding suggests. */
  fix: z.string().optional(),
  /** Debate rounds used: 0 when the opening opinions settled it. */
  rounds: z.int().default(0),
  explanation: z.string().default(""),
  cwe: z.array(z.string()).default([]),
  lines: z.array(z.number()).default([]),
  cites: z.array(z.string()).default([]),
  /** The last opinions that disagree with the verdict. */
  dissent: z.array(opinionSchema.extend({ agent: z.string() })).default([]),
});

/** What every protocol returns for a function. */
export type Decision = z.infer<typeof decisionSchema>;

export function isSpoken(turn: Turn): turn is SpokenTurn {
  return turn.opinion !== undefined;
}

export function unknownDecision({ reason, message }: Failure, rounds = 0): Decision {
  return {
    verdict: "unknown",
    basis: reason,
    rounds,
    explanation: message,
    cwe: [],
    lines: [],
    cites: [],
    dissent: [],
  };
}

/** The mean of the turns' risks, if each states one. */
export function meanRisk(turns: readonly SpokenTurn[]): number | undefined {
  const risks = turns.flatMap(({ opinion }) => opinion.risk ?? []);
  if (risks.length === 0 || risks.length < turns.length) return undefined;
  return risks.reduce((sum, risk) => sum + risk) / risks.length;
}

/** Sets a finding's `introduced` from the turns that found a flaw. The flaw is old only if each of them says so. */
export function withAgeFrom(turns: readonly SpokenTurn[], { introduced: _, ...decision }: Decision): Decision {
  const said = turns.filter(({ opinion }) => opinion.verdict === "vulnerable").map(({ opinion }) => opinion.introduced);
  const introduced = said.includes(true);
  const isKnown = introduced || (said.length > 0 && !said.includes(undefined));
  return decision.verdict === "vulnerable" && isKnown ? { ...decision, introduced } : decision;
}

/** The `severity` and `fix` of a decision, from the opinions that found a flaw. */
export function ratingOf(opinions: readonly Opinion[]): Pick<Decision, "severity" | "fix"> {
  const rank = ({ severity }: Opinion): number => (severity ? severities.indexOf(severity) : -1);
  const findings = opinions.filter(({ verdict }) => verdict === "vulnerable").sort((a, b) => rank(b) - rank(a));
  const severity = findings[0]?.severity;
  const isKnown = severity === "critical" || findings.every((finding) => finding.severity);
  const fix = findings.find((finding) => finding.fix)?.fix;
  return { ...(severity && isKnown && { severity }), ...(fix && { fix }) };
}

/** A decision whose explanation, CWEs and citations are merged from those of the `turns` that agree with it. */
export function decisionFrom(
  outcome: { readonly verdict: Verdict; readonly basis: string; readonly rounds: number },
  turns: readonly SpokenTurn[],
): Decision {
  const agreeing = turns.filter(({ opinion }) => opinion.verdict === outcome.verdict);
  const findings = outcome.verdict === "vulnerable" ? agreeing.map(({ opinion }) => opinion) : [];
  const explanations = agreeing.map(({ agent, opinion }) =>
    turns.length > 1 ? `${agent}: ${opinion.explanation}` : opinion.explanation,
  );
  const risk = meanRisk(turns);
  return withAgeFrom(turns, {
    ...outcome,
    ...(risk !== undefined && { risk }),
    ...ratingOf(findings),
    explanation: explanations.join("\n\n"),
    cwe: mostCitedFirst(findings.flatMap(({ cwe }) => cwe)),
    lines: [...new Set(findings.flatMap(({ lines }) => lines))].sort((a, b) => a - b),
    cites: mostCitedFirst(findings.flatMap(({ cites }) => cites)),
    dissent: turns.filter((turn) => !agreeing.includes(turn)).map(({ agent, opinion }) => ({ agent, ...opinion })),
  });
}

/** The `unknown` decision that the first failed one of `turns` forces. */
export function failedDecision(turns: readonly Turn[], rounds: number): Decision {
  const { agent, failure } = turns.find((turn) => turn.failure) ?? {};
  if (!failure) throw new Error("None of these turns failed.");
  return unknownDecision({ reason: failure.reason, message: `${agent}: ${failure.message}` }, rounds);
}

function mostCitedFirst(values: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** Whether a function was let pass although an agent held it to be vulnerable. */
export function isContested({ verdict, basis, dissent }: Pick<Decision, "verdict" | "basis" | "dissent">): boolean {
  return verdict === "benign" && (basis === "deadlock" || dissent.length > 0);
}
