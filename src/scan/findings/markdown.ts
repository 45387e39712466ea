import { publicDecision } from "../../../core/public-failure.js";
import { escapeMarkdown } from "../../io/tables/markdown.js";
import { count } from "../../io/terminal/text.js";
import { basisText, citationsText } from "../../run/print/decision-text.js";
import { estimateText } from "../../run/print/spending-text.js";
import { noteText } from "../change/notes.js";
import { type FindingStatus, findingStatusOf, summaryOf } from "../gate/finding-status.js";
import type { FunctionResult, ScanResult } from "../result.js";
import { dryRunText, summaryText, suppressionText, UNNAMED_MODEL } from "./text.js";
import { caseAgainst, changeText, clipped, shedText } from "./wording.js";

/** Bytes for the entries. The rest of GitHub's limit of 65,536 is for the headings and the summary. */
const BUDGET = 62_000;
/** Bytes reserved for each section, so that a long one can't crowd out those after it. */
const RESERVE = 4000;

export type Section = readonly [title: string, entries: readonly string[]];

/** GitHub links `#12`, `GH-12` and commit hashes even when they are escaped, but not across a zero-width space. */
export function plainText(text: string, most = 300): string {
  return escapeMarkdown(clipped(text, most)).replace(
    /(\\#|\bGH-)(?=\d)|\b[\da-f]{6}(?=[\da-f]{1,34}\b)/gi,
    "$&&#8203;",
  );
}

function placeOf({ path, repositoryPath = path, startLine, endLine, function: name }: FunctionResult): string {
  return `- **${plainText(name)}** in ${plainText(repositoryPath)}:${startLine}-${endLine}`;
}

function headingOf(result: FunctionResult): string {
  const grounds = [basisText(result), citationsText(caseAgainst(result)), changeText(result)]
    .filter(Boolean)
    .join("; ");
  return `${placeOf(result)} (${plainText(grounds)})`;
}

function entryOf(result: FunctionResult): string {
  const fix = result.fix ? `\n\n  Suggested fix: ${plainText(result.fix, 1000)}` : "";
  return `${headingOf(result)}\n\n  ${plainText(caseAgainst(result).explanation, 1500)}`.trimEnd() + fix;
}

function sectionsOf(scan: ScanResult): Section[] {
  const all = (status: FindingStatus): FunctionResult[] =>
    scan.results.filter((each) => findingStatusOf(each) === status);
  const suppressed = scan.results.filter(({ suppression }) => suppression);
  return [
    ["Findings", all("finding").map(entryOf)],
    scan.run === null
      ? ["To review", scan.results.map(placeOf)]
      : [
          "Unknown",
          all("unknown").map((result) => `${headingOf(result)}: ${plainText(publicDecision(result).explanation)}`),
        ],
    [
      "Skipped",
      scan.skipped.map(
        ({ path, repositoryPath = path, reason }) => `- ${plainText(repositoryPath)}: ${plainText(reason)}`,
      ),
    ],
    ["Contested", all("contested").map(entryOf)],
    [
      "Reviewed with less context",
      scan.results
        .filter(({ shed }) => shed)
        .map((result) => `${placeOf(result)}: ${plainText(shedText(result), 500)}`),
    ],
    ["Older than the change", all("old").map(entryOf)],
    [
      "Notes on the change",
      (scan.notes ?? []).map(
        (note) => `- ${plainText(note.repositoryPath ?? note.path)}: ${plainText(noteText(note), 500)}`,
      ),
    ],
    ["Suppressed", suppressed.map((result) => `${placeOf(result)} ${plainText(suppressionText(result, scan), 500)}`)],
    ["Already in the baseline", all("baseline").map(headingOf)],
  ];
}

/** `lead`, then as much of each section as fits in a pull-request comment. */
export function commentOf(lead: readonly string[], all: readonly Section[]): string {
  const parts = [...lead];
  const sections = all.filter(([, entries]) => entries.length > 0);
  let room = BUDGET - RESERVE * sections.length;
  for (const [heading, entries] of sections) {
    room += RESERVE;
    parts.push(`### ${heading} (${entries.length})`);
    let shown = 0;
    for (const entry of entries) {
      const size = Buffer.byteLength(entry) + 2;
      if (size > room) break;
      room -= size;
      parts.push(entry);
      shown++;
    }
    if (shown < entries.length)
      parts.push(`${entries.length - shown} more left out to fit a comment. \`--format json\` lists them all.`);
  }
  return `${parts.join("\n\n")}\n`;
}

/** A scan as a pull-request comment. */
export function markdownOf(scan: ScanResult): string {
  const summary = summaryOf(scan);
  const incomplete = summary.unknown + summary.skipped > 0 || scan.unnamedModel ? ", scan incomplete" : "";
  const contested = summary.contested > 0 ? `, ${summary.contested} contested` : "";
  const parts =
    scan.run === null
      ? ["## vulmoot: dry run", dryRunText(scan), ["```", estimateText(scan.estimate ?? null), "```"].join("\n")]
      : [`## vulmoot: ${count(summary.newFindings, "new finding")}${contested}${incomplete}`, summaryText(summary)];
  if (scan.unnamedModel) parts.push(UNNAMED_MODEL);
  return commentOf(parts, sectionsOf(scan));
}
