import { join } from "node:path";
import { evaluate } from "../../../src/eval/evaluate.js";
import { type ScoreOptions, score } from "../../../src/eval/score/score.js";
import type { EvalOptions } from "../../../src/eval/work.js";
import { paidService } from "../../run/paid.js";
import { folderWith } from "../../support/files.js";
import type { ServiceHandler, ServiceRequest } from "../../support/service.js";

/** The CWEs that the detector names on a pair's vulnerable half and on its fixed one. `null` finds nothing. */
export type Claims = Readonly<Record<string, readonly [vulnerable: string | null, fixed: string | null]>>;

export const TRUTH = { cwe: "CWE-787", cve: "CVE-2031-4242", description: "A long frame overruns the name." };
export const MESSAGE = "Bound the copy of the greeting";

export const textOf = ({ body }: Pick<ServiceRequest, "body">): string =>
  body.messages.map(({ content }) => content).join("\n");
export const ruling = (sameFlaw: unknown, reason = "It is so."): string => JSON.stringify({ reason, sameFlaw });

/** Sees the known flaw in every finding but one of a null pointer. */
export const fairJudge: ServiceHandler = (request) =>
  textOf(request).includes("Weakness: CWE-476") ? ruling(false, "A null pointer is not the overrun.") : ruling(true);

function pairsFile(names: readonly string[], truth: object = TRUTH): string {
  const rows = names.map((id) => ({
    id,
    vulnerable: `void ${id}(char *to, char *from, int n) {\n  memcpy(to, from, n);\n}`,
    fixed: `void ${id}(char *to, char *from, int n) {\n  if (n > 8) return;\n  memcpy(to, from, n);\n}`,
    commit_message: MESSAGE,
    ...truth,
  }));
  return join(folderWith({ "pairs.jsonl": rows.map((row) => JSON.stringify(row)).join("\n") }), "pairs.jsonl");
}

/** A finished run of one detector, and a judge on the same service. */
export async function judgeBench(claims: Claims, judge = fairJudge, more: EvalOptions & { truth?: object } = {}) {
  const { truth, ...options } = more;
  const { service, model } = await paidService((request) => {
    if (request.body.model !== "m") return judge(request);
    const text = textOf(request);
    const cwe = claims[/void (\w+)\(/.exec(text)?.[1] ?? ""]?.[Number(text.includes("n > 8"))];
    return JSON.stringify({ explanation: "I traced it.", verdict: cwe === null ? "benign" : "vulnerable", cwe: [cwe] });
  });
  const [data, out] = [pairsFile(Object.keys(claims), truth), join(folderWith(), "run")];
  const quiet = { cache: false, notify: () => {} };
  const models = { judge: { ...model, name: "judge" } };
  const detect = (changes: EvalOptions = {}) =>
    evaluate(data, { preset: "basic", models: { default: model }, out, ...quiet, ...options, ...changes });
  await detect();
  return {
    ...{ service, model, out, detect },
    heard: () => service.requests.filter(({ body }) => body.model !== "m").map(textOf),
    judge: async (changes: ScoreOptions = {}) =>
      (await score(out, { judge: true, models, ...quiet, ...changes })).judged,
  };
}
