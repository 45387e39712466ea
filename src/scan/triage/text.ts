import { isContested } from "../../../core/decision.js";
import { publicDecision } from "../../../core/public-failure.js";
import { count, oneLine, type Paint, paragraph } from "../../io/terminal/text.js";
import { alertPlaceText } from "../../io/wording.js";
import { basisText, citationsText, groupedByReason } from "../../run/print/decision-text.js";
import { estimateText, spendingText } from "../../run/print/spending-text.js";
import { commentOf, plainText, type Section } from "../findings/markdown.js";
import { dissentText } from "../findings/wording.js";
import { type AlertResult, type AlertStatus, alertStatuses, type TriageResult } from "./result.js";

const STATUS_STYLES = {
  confirmed: { colour: "red", heading: "Confirmed" },
  open: { colour: "yellow", heading: "Still open" },
  unknown: { colour: "yellow", heading: "Unknown" },
  suppressed: { colour: "dim", heading: "Already suppressed" },
  dismissed: { colour: "green", heading: "Dismissed" },
} as const;

/** The decision's reasons, then any dissent. */
function explanationOf({ explanation, dissent }: AlertResult): string {
  return [explanation, ...dissent.map(dissentText)].join("\n\n").trim();
}

/** The same for what is published, with nothing that a service said of a failure. */
export function publicExplanation(alert: AlertResult): string {
  return explanationOf(publicDecision(alert));
}

function groundsOf(alert: AlertResult): string {
  const isOpen = alert.verdict === "benign" && alert.status !== "dismissed" && alert.basis !== "screened";
  const doubt = isContested(alert) ? "contested" : "not every agent cited lines that make it false";
  return [basisText(alert), isOpen && doubt, citationsText(alert)].filter(Boolean).join("; ");
}

function withStatus({ results }: TriageResult, status: AlertStatus): AlertResult[] {
  return results.filter((alert) => alert.status === status);
}

function summaryText({ run, results, summary }: TriageResult): string {
  const { confirmed, open, unknown, suppressed, dismissed, leftOut } = summary;
  const reviewed = results.filter(({ id }) => id !== undefined).length;
  return [
    run === null
      ? `Dry run: ${count(reviewed, "alert")} would be reviewed, and ${results.length - reviewed} can't be.`
      : `${count(results.length, "alert")}: ${confirmed} confirmed, ${open} still open, ${dismissed} dismissed, ${unknown} unknown.`,
    suppressed > 0 && `${suppressed} already suppressed.`,
    leftOut > 0 && `${count(leftOut, "other result")} left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A triage's verdicts for a person. */
export function triageText(triage: TriageResult, paint: Paint): string {
  const nameOf = (alert: AlertResult): string =>
    `${paint("bold", oneLine(alertPlaceText(alert)))}  ${oneLine(`${alert.tool} ${alert.rule}`)}`;
  const headingOf = (alert: AlertResult): string =>
    triage.run === null
      ? nameOf(alert)
      : `${paint(STATUS_STYLES[alert.status].colour, alert.status)}  ${nameOf(alert)}  (${groundsOf(alert)})`;
  const entryOf = (alert: AlertResult): string =>
    [headingOf(alert), paint("dim", paragraph(alert.message, 2)), paragraph(explanationOf(alert), 2)].join("\n");
  const unknown = groupedByReason(
    withStatus(triage, "unknown").map((alert) => ({
      heading: headingOf(alert),
      reason: triage.run === null && alert.id ? "" : alert.explanation,
    })),
  );
  const parts = [
    ...alertStatuses.flatMap((status) => (status === "unknown" ? unknown : withStatus(triage, status).map(entryOf))),
    triage.spending ? spendingText(triage.spending) : estimateText(triage.estimate ?? null),
    summaryText(triage) + (triage.run === null ? "" : `\nRun: ${oneLine(triage.run)}`),
  ];
  return `${parts.join("\n\n")}\n`;
}

/** A triage as a pull-request comment. */
export function triageMarkdown(triage: TriageResult): string {
  const nameOf = (alert: AlertResult): string =>
    `- **${plainText(`${alert.tool} ${alert.rule}`)}** in ${plainText(alertPlaceText(alert))}`;
  const entryOf = (alert: AlertResult): string =>
    `${nameOf(alert)} (${plainText(groundsOf(alert))}): ${plainText(alert.message)}\n\n  ${plainText(publicExplanation(alert), 1500)}`;
  if (triage.run === null) {
    const estimate = ["```", estimateText(triage.estimate ?? null), "```"].join("\n");
    return commentOf(
      ["## vulmoot triage: dry run", summaryText(triage), estimate],
      [
        ["To review", triage.results.filter(({ id }) => id !== undefined).map(nameOf)],
        ["Can't be reviewed", triage.results.filter(({ id }) => id === undefined).map(entryOf)],
      ],
    );
  }
  const { confirmed, open, unknown } = triage.summary;
  const title = `## vulmoot triage: ${count(confirmed + open, "standing alert")}${unknown > 0 ? ", incomplete" : ""}`;
  const sections = alertStatuses.map(
    (one): Section => [STATUS_STYLES[one].heading, withStatus(triage, one).map(entryOf)],
  );
  return commentOf([title, summaryText(triage)], sections);
}
