import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Decision } from "../../../core/decision.js";
import type { Row } from "../data.js";
import { ALERT_STATUSES, ageText, severityText, verdictText } from "./wording.js";

type Verdict = Decision["verdict"];

/** A verdict, or `open` for an alert that was neither confirmed nor dismissed. */
export type Look = Verdict | "open";

const SHAPES: Record<Look, JSX.Element> = {
  vulnerable: <path d="M6 .8 11.6 11H.4z" fill="currentColor" />,
  benign: <circle cx="6" cy="6" r="4.3" fill="none" stroke="currentColor" stroke-width="2" />,
  open: <path d="M6 2.4 10.2 10H1.8z" fill="none" stroke="currentColor" stroke-width="1.8" />,
  unknown: <path d="m2 2 8 8m0-8-8 8" stroke="currentColor" stroke-width="2" stroke-linecap="round" />,
};

/** Each verdict has its own shape, so that it can be read without colour. */
export function Shape({ verdict }: { verdict: Look }): JSX.Element {
  return (
    <svg class={`shape ${verdict}`} viewBox="0 0 12 12" aria-hidden="true">
      {SHAPES[verdict]}
    </svg>
  );
}

/** Whether the run on screen judges alerts. */
export const OfAlerts = createContext(false);

export function VerdictMark({ verdict, label }: { verdict: Verdict; label?: string }): JSX.Element {
  const isOfAlert = useContext(OfAlerts);
  return (
    <span class={`verdict ${verdict}`}>
      <Shape verdict={verdict} />
      {label ?? verdictText(verdict, isOfAlert)}
    </span>
  );
}

/** A row's verdict or, for an alert, whether it stands. */
export function Outcome({ row: { verdict, alert } }: { row: Row }): JSX.Element {
  if (!alert) return <VerdictMark verdict={verdict} />;
  const { look, label } = ALERT_STATUSES[alert.status];
  return (
    <span class={`verdict ${look}`}>
      <Shape verdict={look} />
      {label}
    </span>
  );
}

/** A debate at a glance: a column of shapes for each round. */
export function DebateSummary({ rounds }: Pick<Row, "rounds">): JSX.Element {
  const isOfAlert = useContext(OfAlerts);
  const label = rounds
    .map(({ name, verdicts }) => `${name}: ${verdicts.map((one) => verdictText(one, isOfAlert)).join(", ")}`)
    .join(". ");
  return (
    <span class="round-verdicts" role="img" aria-label={label || "No opinion"} title={label}>
      {rounds.map(({ verdicts }, round) => (
        <span key={round}>
          {verdicts.map((verdict, position) => (
            <Shape key={position} verdict={verdict} />
          ))}
        </span>
      ))}
    </span>
  );
}

const STATUS_LABELS: Partial<Record<Row["status"], string>> = {
  contested: "contested",
  suppressed: "suppressed",
  baseline: "in the baseline",
  old: "passed as old",
};

/** How grave a flaw is, and whether a change brought it. */
export function Rating({ of: { severity, introduced } }: { of: Pick<Row, "severity" | "introduced"> }): JSX.Element {
  const isGrave = severity === "high" || severity === "critical";
  return (
    <>
      {severity && <span class={isGrave ? "tag vulnerable" : "tag"}>{severityText({ severity })}</span>}
      {introduced !== undefined && <span class={introduced ? "tag vulnerable" : "tag"}>{ageText(introduced)}</span>}
    </>
  );
}

/** What qualifies a verdict. */
export function Tags({ row }: { row: Row }): JSX.Element {
  const { status, known, verdict, edited } = row;
  return (
    <>
      <Rating of={row} />
      {edited && <span class="tag unknown">edited</span>}
      {STATUS_LABELS[status] && <span class="tag unknown">{STATUS_LABELS[status]}</span>}
      {known && verdict !== "unknown" && (
        <span class={known.wrong ? "tag vulnerable" : "tag"}>{known.wrong ? "✗ wrong" : "✓ right"}</span>
      )}
    </>
  );
}
