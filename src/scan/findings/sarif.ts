import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { digest } from "../../../core/json.js";
import { publicDecision } from "../../../core/public-failure.js";
import { oneLine } from "../../io/terminal/text.js";
import { packageVersion } from "../../io/version.js";
import { basisText, citationsText } from "../../run/print/decision-text.js";
import { noteText } from "../change/notes.js";
import { type FindingStatus, findingStatusOf, summaryOf } from "../gate/finding-status.js";
import type { FunctionResult, ScanResult } from "../result.js";
import { CONTESTED, gradeOf, ruleOf, UNCLASSIFIED } from "./sarif-rules.js";
import { suppressionText, UNNAMED_MODEL } from "./text.js";
import { caseAgainst, changeText, clipped, shedText } from "./wording.js";

/** GitHub keeps this many results of a run. */
const MOST_ENTRIES = 5000;
/** With `MOST_ENTRIES`, this keeps a log under GitHub's 10 MB once it is compressed. */
const MOST_CHARACTERS = 2000;

/** Most important first, since results past `MOST_ENTRIES` are dropped. */
const REPORTED: readonly FindingStatus[] = ["finding", "old", "baseline", "suppressed", "contested"];

type Placed = Pick<FunctionResult, "path" | "repositoryPath">;

/** In a SARIF message, brackets make a link and braces a placeholder. */
function messageOf(text: string): { text: string } {
  const escaped = clipped(oneLine(text), MOST_CHARACTERS).replace(/[\\[\]]/g, "\\$&");
  return { text: escaped.replace(/[{}]/g, "$&$&") };
}

function uriOf({ path, repositoryPath = path }: Placed): string {
  if (isAbsolute(repositoryPath)) return pathToFileURL(repositoryPath).href;
  // The round trip replaces a lone surrogate, which can't be encoded.
  return Buffer.from(repositoryPath).toString().split("/").map(encodeURIComponent).join("/");
}

function locationOf(place: Placed, startLine?: number, endLine = startLine): object {
  const region = startLine === undefined ? {} : { region: { startLine, endLine, startColumn: 1 } };
  return { physicalLocation: { artifactLocation: { uri: uriOf(place) }, ...region } };
}

function ruleIdOf({ verdict, cwe }: FunctionResult): string {
  return verdict === "benign" ? CONTESTED : (cwe.find((id) => /^CWE-\d+$/.test(id)) ?? UNCLASSIFIED);
}

function resultOf(result: FunctionResult, seen: Map<string, number>): object {
  const { function: name, startLine, endLine, verdict, basis, risk, rounds, suppression, inBaseline } = result;
  const against = caseAgainst(result);
  const { severity } = result;
  const { level, score } = gradeOf(severity);
  const fix = result.fix && clipped(result.fix, MOST_CHARACTERS / 4);
  const account = fix
    ? `${clipped(against.explanation, MOST_CHARACTERS / 2)} Suggested fix: ${fix}`
    : against.explanation;
  const contested = verdict === "benign";
  const grounds = [basisText(result), citationsText(against), changeText(result)].filter(Boolean).join("; ");
  const fingerprint = result.fingerprint ?? digest([result.path, name]);
  // Copies of a function under #if and #else share a fingerprint.
  const occurrence = (seen.get(fingerprint) ?? 0) + 1;
  seen.set(fingerprint, occurrence);
  const citations = against.lines.filter((line) => Number.isInteger(line) && line >= startLine && line <= endLine);
  // A pull request shows an alert only on a line that it changed.
  const cited = citations.find((line) => result.changedLines?.includes(line)) ?? citations[0];
  return {
    ruleId: ruleIdOf(result),
    level: contested || findingStatusOf(result) === "old" ? "note" : level,
    message: messageOf(`${name} is ${contested ? "contested" : "vulnerable"} (${grounds}). ${account}`),
    locations: [
      {
        ...locationOf(result, cited ?? startLine, cited ?? endLine),
        logicalLocations: [{ fullyQualifiedName: name, kind: "function" }],
      },
    ],
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:${occurrence}` },
    ...(inBaseline !== undefined && { baselineState: inBaseline ? "unchanged" : "new" }),
    suppressions: suppression
      ? [{ kind: "inSource", justification: clipped(suppression.reason, MOST_CHARACTERS) }]
      : [],
    properties: {
      verdict,
      introduced: result.introduced,
      basis,
      risk,
      rounds,
      severity,
      ...(severity && { "security-severity": score.toFixed(1) }),
      fix,
      // DefectDojo reads `cwe` as one string.
      cwe: against.cwe[0],
      cwes: against.cwe,
      lines: against.lines,
    },
  };
}

function notificationsOf(scan: ScanResult): object[] {
  const note = (level: string, text: string, location: object): object => ({
    level,
    message: messageOf(text),
    locations: [location],
  });
  const about = (level: string, result: FunctionResult, text: string): object =>
    note(level, `${result.function} ${text}`, locationOf(result, result.startLine, result.endLine));
  return [
    ...(scan.unnamedModel ? [{ level: "error", message: messageOf(UNNAMED_MODEL) }] : []),
    ...scan.results
      .filter(({ verdict }) => verdict === "unknown")
      .map((result) =>
        about("error", result, `got no verdict (${result.basis}). ${publicDecision(result).explanation}`),
      ),
    ...scan.skipped.map((skipped) => note("error", `Skipped: ${skipped.reason}`, locationOf(skipped))),
    ...(scan.notes ?? []).map((one) =>
      note(one.users ? "warning" : "note", noteText(one), locationOf(one, ...(one.lines[0] ?? []))),
    ),
    ...scan.results
      .filter(({ shed }) => shed)
      .map((result) => about("warning", result, `had this ${shedText(result)}`)),
    ...scan.results
      .filter(({ suppression }) => suppression)
      .map((result) => about("note", result, `is suppressed ${suppressionText(result, scan)}`)),
  ];
}

/** A scan as a SARIF 2.1.0 log, within GitHub's limits. */
export function sarifOf(scan: ScanResult): object {
  const summary = summaryOf(scan);
  const reported = REPORTED.flatMap((status) => scan.results.filter((result) => findingStatusOf(result) === status));
  const kept = reported.slice(0, MOST_ENTRIES);
  const notifications = notificationsOf(scan);
  const cuts = Object.entries({ results: reported.length, notifications: notifications.length })
    .filter(([, total]) => total > MOST_ENTRIES)
    .map(([what, total]) => `Only ${MOST_ENTRIES} of ${total} ${what} are listed. --format json lists them all.`)
    .map((text) => ({ level: "warning", message: { text } }));
  const rules = [...new Set(kept.map(ruleIdOf))].sort().map((id) =>
    ruleOf(
      id,
      kept.filter((result) => ruleIdOf(result) === id),
    ),
  );
  const seen = new Map<string, number>();
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "vulmoot", version: packageVersion(), rules } },
        invocations: [
          {
            executionSuccessful: summary.unknown + summary.skipped === 0 && !scan.unnamedModel,
            toolExecutionNotifications: [...cuts, ...notifications.slice(0, MOST_ENTRIES)],
          },
        ],
        results: kept.map((result) => resultOf(result, seen)),
        properties: { summary },
      },
    ],
  };
}
