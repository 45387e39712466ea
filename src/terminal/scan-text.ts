import type { Subject } from "../../core/subject.js";
import type { FunctionResult, ScanResult } from "../scan/result.js";
import { basisText, citationsText, codeText, verdictText } from "./debate-text.js";
import { estimateText, spendingText } from "./spending-text.js";
import { count, oneLine, type Paint, paragraph } from "./text.js";

function placeOf({ path, startLine, endLine, function: name }: FunctionResult): string {
  return oneLine(`${path}:${startLine}-${endLine} ${name}`);
}

function isContested({ verdict, dissent }: FunctionResult): boolean {
  return verdict === "benign" && dissent.length > 0;
}

function resultText(result: FunctionResult, subject: Subject | undefined, paint: Paint): string {
  const { verdict, explanation, lines, consulted, changes, dissent } = result;
  const word = isContested(result) ? paint("yellow", "contested") : verdictText(verdict, paint);
  const basis = isContested(result) ? `benign by ${basisText(result)}` : basisText(result);
  const finding = verdict === "vulnerable";
  const looked = Object.entries(consulted).map(([agent, ids]) => `${agent} looked up ${ids.join(", ")}`);
  return [
    `${word}  ${paint("bold", placeOf(result))}  (${basis})`,
    finding && paragraph(citationsText(result), 2),
    finding && subject && codeText(subject, lines),
    paragraph(explanation, 2),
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

function summaryOf({ results, skipped }: ScanResult): string {
  const amount = (test: (result: FunctionResult) => boolean): number => results.filter(test).length;
  const [vulnerable, unknown] = [
    amount(({ verdict }) => verdict === "vulnerable"),
    amount(({ verdict }) => verdict === "unknown"),
  ];
  const contested = amount(isContested);
  const reviewed = results.length - unknown;
  const verdicts = `${vulnerable} vulnerable, ${contested} contested, ${reviewed - vulnerable - contested} benign`;
  return `${count(reviewed, "function")} reviewed: ${verdicts}. ${unknown} unknown, ${skipped.length} skipped.`;
}

/** A scan's verdicts for a person. `subjects` holds the code of each result, in the same order. */
export function scanText(scan: ScanResult, subjects: readonly Subject[], paint: Paint): string {
  const skipped = scan.skipped
    .map(({ path, reason }) => `${paint("yellow", "skipped")}  ${oneLine(`${path}: ${reason}`)}`)
    .join("\n");
  const parts =
    scan.run === null
      ? [
          scan.results.map(placeOf).join("\n"),
          skipped,
          `Dry run: ${count(scan.results.length, "function")} would be reviewed, ${scan.skipped.length} skipped.`,
          estimateText(scan.estimate ?? null),
        ]
      : [
          ...scan.results.map((result, index) => resultText(result, subjects[index], paint)),
          skipped,
          scan.spending && spendingText(scan.spending),
          `${summaryOf(scan)}\nRun: ${oneLine(scan.run)}`,
        ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
