import type { Cell, Note, Table } from "../../io/tables/document.js";
import { count } from "../../io/terminal/text.js";
import { BY_CWE } from "../judge/by-cwe.js";
import type { JudgedScore } from "../judge/judged-score.js";
import type { Ruling } from "../judge/rulings.js";
import { ratio } from "../metrics/intervals.js";
import type { Figures } from "../metrics/score.js";

export const ERROR_RATE_NOTE =
  "Error rate: of the pairs that are correct by label, the share that are not once they are judged.";

export const CELL_COLUMNS = ["P-C", "P-V", "P-B", "P-R", "Unknown"] as const;

export function cellShares({ pairs }: Figures): Cell[] {
  const cells = [pairs.correct, pairs.bothVulnerable, pairs.bothBenign, pairs.reversed, pairs.unknown];
  return cells.map((amount) => ({ value: ratio(amount, pairs.total) }));
}

export function judgeName(by: string): string {
  return by === BY_CWE ? "CWE alone" : by;
}

function rulingText({ label, counts }: Ruling): string {
  if (counts === null) return "no ruling";
  if (label) return counts ? "right flaw" : "wrong flaw";
  return counts ? "false alarm" : "another flaw";
}

export function rulingsTable(rulings: readonly Ruling[]): Table {
  const repeated = rulings.some(({ repeat }) => repeat > 0);
  return {
    title: "Rulings",
    labels: 4,
    columns: ["Pair", "Half", "Ruling", "Reason"],
    rows: rulings.map((ruling) => [
      repeated ? `${ruling.pair}, repeat ${ruling.repeat}` : ruling.pair,
      ruling.label ? "vulnerable" : "fixed",
      rulingText(ruling),
      ruling.reason,
    ]),
  };
}

/** `whose` starts the sentence where several runs are shown. */
export function unruledWarning({ by, unruled }: Pick<JudgedScore, "by" | "unruled">, whose = ""): Note[] {
  if (unruled === 0) return [];
  const remedy =
    by === BY_CWE ? "The dataset gives their flaws no CWE." : "Judging again asks once more where a call failed.";
  const note = `${whose}No ruling on ${count(unruled, "finding")}. Each is unknown in the judged figures, and counts as wrong. ${remedy}`;
  return [{ note, warning: true }];
}
