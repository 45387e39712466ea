import { randomUUID } from "node:crypto";
import { isRecord } from "../../../core/json.js";
import { jsonText } from "../../io/terminal/text.js";
import { clipped } from "../findings/wording.js";
import type { AlertResult } from "./result.js";
import { runsOf, type SarifInput } from "./sarif-log.js";
import { publicExplanation } from "./text.js";

const LONGEST_EXPLANATION = 4000;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

type Result = { properties?: object | null; suppressions?: unknown[] | null };
type Log = { runs: { results?: Result[] | null }[]; properties?: object; inlineExternalProperties?: unknown };

function isOurs(suppression: unknown): boolean {
  return isRecord(suppression) && isRecord(suppression.properties) && Boolean(suppression.properties.vulmoot);
}

/** Replaces whatever an earlier triage added. */
function annotate(result: Result, alert: AlertResult): void {
  const { verdict, basis, risk, status, lines } = alert;
  const explanation = clipped(publicExplanation(alert), LONGEST_EXPLANATION);
  result.properties = { ...result.properties, vulmoot: { verdict, basis, risk, explanation } };
  if (result.suppressions) result.suppressions = result.suppressions.filter((one) => !isOurs(one));
  if (status !== "dismissed") return;
  const justification = `vulmoot's agents agree that this alert is false, citing ${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}. ${explanation}`;
  const suppression = { kind: "external", status: "accepted", justification, properties: { vulmoot: { lines } } };
  result.suppressions = [...(result.suppressions ?? []), suppression];
}

/** One log with the runs of all. Where two set the same key of their own, the earlier counts. */
function joined(logs: readonly Log[]): Log {
  const external = logs.flatMap((log) => log.inlineExternalProperties ?? []);
  const merged = (all: readonly object[]): object =>
    Object.fromEntries([...all, ...all.toReversed()].flatMap((one) => Object.entries(one)));
  const properties = logs.flatMap((log) => log.properties ?? []);
  return {
    ...merged(logs),
    runs: logs.flatMap(({ runs }) => runs),
    ...(properties.length > 1 && { properties: merged(properties) }),
    ...(external.length > 0 && { inlineExternalProperties: external }),
  };
}

/** The text of the input, with each alert's verdict added. */
export function triagedSarif(inputs: readonly SarifInput[], alerts: readonly AlertResult[]): string {
  // A number that JavaScript would round or spell otherwise, such as a 64-bit hash, passes through as a marked string.
  const mark = randomUUID();
  const marked = (token: string): string =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${mark}${token}"`;
  const logs = inputs.map((input): Log => {
    // Checked again, as the input stored in a run may have been edited.
    runsOf(input);
    return JSON.parse(input.text.replace(STRING_OR_NUMBER, marked));
  });
  const log = joined(logs);
  const results = log.runs.flatMap((run) => run.results ?? []);
  for (const alert of alerts) {
    const result = results[alert.index];
    if (result) annotate(result, alert);
  }
  return jsonText(log).replace(new RegExp(`"${mark}([^"]*)"`, "g"), "$1");
}
