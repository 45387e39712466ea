import type { Subject } from "../../../core/subject.js";
import { count, oneLine, type Paint, paragraph } from "../../io/terminal/text.js";
import {
  basisText,
  citationsText,
  codeText,
  fixText,
  groupedByReason,
  verdictText,
} from "../../run/print/decision-text.js";
import { estimateText, spendingText } from "../../run/print/spending-text.js";
import { noteText } from "../change/notes.js";
import { type FindingStatus, findingStatusOf, type ScanSummary, summaryOf } from "../gate/finding-status.js";
import type { FunctionResult, ScanResult } from "../result.js";
import { changeText, shedText } from "./wording.js";

function placeOf({ path, startLine, endLine, function: name }: FunctionResult): string {
  return oneLine(`${path}:${startLine}-${endLine} ${name}`);
}

/** Findings are printed last, so that they are still on the screen when the scan ends. */
const ORDER: readonly FindingStatus[] = ["benign", "contested", "unknown", "old", "finding"];

/** In a scan of more functions than this, a benign one gets a single line, and unknown ones share a reason. */
const MOST_EXPLAINED = 10;

function isContested(result: FunctionResult): boolean {
  return findingStatusOf(result) === "contested";
}

function resultText(result: FunctionResult, subject: Subject | undefined, paint: Paint, brief: boolean): string {
  const { verdict, explanation, lines, consulted, changes, dissent } = result;
  const word = isContested(result) ? paint("yellow", "contested") : verdictText(verdict, paint);
  const basis = isContested(result) ? `benign by ${basisText(result)}` : basisText(result);
  const finding = verdict === "vulnerable";
  const looked = Object.entries(consulted).map(([agent, ids]) => `${agent} looked up ${ids.join(", ")}`);
  const heading = `${word}  ${paint("bold", placeOf(result))}  (${oneLine([basis, changeText(result)].filter(Boolean).join("; "))})`;
  if (brief) return heading;
  return [
    heading,
    finding && paragraph(citationsText(result), 2),
    finding && subject && codeText(subject, lines),
    paragraph(explanation, 2),
    fixText(result, 2),
    verdict !== "unknown" && paint("dim", paragraph(looked.join("; "), 2)),
    ...changes.map(({ agent, round, to }) => paragraph(`${agent} changed its mind to ${to} in round ${round}.`, 2)),
    ...dissent.map((opinion) => {
      const view = [opinion.verdict, citationsText(opinion)].filter(Boolean).join("; ");
      return paragraph(`Dissent by ${opinion.agent} (${view}): ${opinion.explanation}`, 2);
    }),
  ]
    .filter(Boolean)
    .join("\n");
}

function unknownText(results: readonly FunctionResult[], paint: Paint): string {
  const entries = results
    .filter((result) => findingStatusOf(result) === "unknown")
    .map((result) => ({ heading: resultText(result, undefined, paint, true), reason: result.explanation }));
  return groupedByReason(entries).join("\n\n");
}

export const UNNAMED_MODEL =
  "No model was named, so this scan clears no code: the embedded default is too small for that. Name one with --model.";

/** The counts, in the words that text and Markdown share. */
export function summaryText(summary: ScanSummary): string {
  const { reviewed, vulnerable, contested, benign, unknown, skipped, suppressed, inBaseline, newFindings } = summary;
  return [
    `${count(reviewed, "function")} reviewed: ${vulnerable} vulnerable, ${contested} contested, ${benign} benign.`,
    `${unknown} unknown, ${skipped} skipped.`,
    `${suppressed} suppressed, ${inBaseline} in the baseline, ${count(newFindings, "new finding")}.`,
    ...(summary.belowFailOn ? [`${summary.belowFailOn} of those rated below --fail-on.`] : []),
    ...(summary.old ? [`${summary.old} passed as older than the change.`] : []),
    ...(summary.unreviewedUsers
      ? [`${count(summary.unreviewedUsers, "user")} of changed definitions not reviewed.`]
      : []),
  ].join(" ");
}

export function dryRunText({ results, skipped }: ScanResult): string {
  return `Dry run: ${count(results.length, "function")} would be reviewed, ${skipped.length} skipped.`;
}

/** Such as "(judged vulnerable; changed since main): the caller checks n". Not yet escaped. */
export function suppressionText(result: FunctionResult, { diff }: ScanResult): string {
  const { verdict, suppression } = result;
  const outcome = verdict === "unknown" ? "no verdict" : isContested(result) ? "contested" : `judged ${verdict}`;
  const changed = diff === undefined ? "" : `; changed since ${diff}`;
  return `(${outcome}${changed}): ${suppression?.reason}`;
}

function acceptedText(scan: ScanResult, paint: Paint): string {
  const line = (word: string, result: FunctionResult, note: string): string =>
    `${paint("dim", word)}  ${placeOf(result)}  ${oneLine(note)}`.trimEnd();
  return [
    ...scan.results
      .filter((result) => findingStatusOf(result) === "baseline")
      .map((result) => line("in baseline", result, citationsText(result))),
    ...scan.results
      .filter(({ suppression }) => suppression)
      .map((result) => line("suppressed", result, suppressionText(result, scan))),
  ].join("\n");
}

/** A scan's verdicts for a person. `subjects` holds the code of each result, in the same order. */
export function scanText(scan: ScanResult, subjects: readonly Subject[], paint: Paint): string {
  const skipped = scan.skipped
    .map(({ path, reason }) => `${paint("yellow", "skipped")}  ${oneLine(`${path}: ${reason}`)}`)
    .join("\n");
  const notes = (scan.notes ?? [])
    .map((note) => `${paint("dim", "note")}  ${oneLine(`${note.path}: ${noteText(note)}`)}`)
    .join("\n");
  const shed = scan.results
    .filter((result) => result.shed)
    .map((result) => `${paint("yellow", "less context")}  ${placeOf(result)}  ${oneLine(shedText(result))}`)
    .join("\n");
  const section = (status: FindingStatus): string => {
    const isLong = scan.results.length > MOST_EXPLAINED;
    if (isLong && status === "unknown") return unknownText(scan.results, paint);
    const brief = isLong && status === "benign";
    const texts = scan.results.flatMap((result, index) =>
      findingStatusOf(result) === status ? [resultText(result, subjects[index], paint, brief)] : [],
    );
    return texts.join(brief ? "\n" : "\n\n");
  };
  const parts =
    scan.run === null
      ? [scan.results.map(placeOf).join("\n"), notes, skipped, dryRunText(scan), estimateText(scan.estimate ?? null)]
      : [
          notes,
          ...ORDER.map(section),
          acceptedText(scan, paint),
          shed,
          skipped,
          scan.spending && spendingText(scan.spending),
          scan.unnamedModel && paint("yellow", UNNAMED_MODEL),
          `${summaryText(summaryOf(scan))}\nRun: ${oneLine(scan.run)}`,
        ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
