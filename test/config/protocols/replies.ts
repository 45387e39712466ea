import type { ServiceRequest } from "../../support/service.js";

export const finding = { explanation: "The index is not checked.", cwe: "CWE-125", lines: [3] };
export const upheld = { ...finding, decision: "valid", severity: "high", action: "fix immediately" };

export function score(number: number, correctness: number, severity: number, profitability: number): object {
  return { finding: number, explanation: "Checked.", correctness, severity, profitability };
}

/** Plays any role by what its prompt asks for. It is right about `pairsFile`, and the architect objects once. */
export function anyRole({ body: { messages } }: Pick<ServiceRequest, "body">): string {
  const asks = (key: string): boolean => messages[0]?.content.includes(`"${key}"`) ?? false;
  const said = (text: string): boolean => messages.some(({ content }) => content.includes(text));
  const flawed = said("HALF_ONE");
  const opinion = { explanation: "As line 3 shows.", verdict: flawed ? "vulnerable" : "benign" };
  if (asks("findings")) return JSON.stringify({ explanation: "Read it.", findings: [finding] });
  if (asks("scores")) return JSON.stringify({ scores: [1, 2].map((n) => score(n, flawed ? 9 : 1, 5, 5)) });
  if (asks("rulings")) return JSON.stringify({ rulings: [{ ...upheld, decision: flawed ? "valid" : "invalid" }] });
  if (asks("upheld")) return JSON.stringify({ reason: "It is reachable.", upheld: flawed });
  if (asks("settled")) return JSON.stringify({ ...opinion, settled: said("moderator:") });
  if (asks("agrees")) return JSON.stringify({ ...opinion, agrees: said("Objection"), check: "The index." });
  return JSON.stringify(opinion);
}
