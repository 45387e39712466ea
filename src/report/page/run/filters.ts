import { useMemo } from "preact/hooks";
import type { Row, RunIndex } from "../../data.js";
import type { Look } from "../marks.js";
import type { Route } from "../route.js";
import { useLoaded, wordsOf } from "../store.js";
import { ALERT_STATUSES } from "../wording.js";

export interface Group {
  /** Its name in a link. */
  readonly key: string;
  readonly title: string;
  readonly look?: Look;
  readonly holds: (row: Row) => boolean;
  /** Whether a run offers it even when it is empty. */
  readonly always?: (run: RunIndex) => boolean;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const always = (): boolean => true;

export const ALL: Group = { key: "", title: "All", holds: always, always };

const BY_VERDICT = (["vulnerable", "benign", "unknown"] as const).map(
  (look): Group => ({ key: look, title: capitalised(look), look, holds: ({ verdict }) => verdict === look, always }),
);

const BY_ALERT_STATUS = Object.entries(ALERT_STATUSES).map(
  ([key, { label, look }]): Group => ({
    key,
    title: capitalised(label),
    look,
    holds: ({ alert }) => alert?.status === key,
    always: () => key !== "suppressed",
  }),
);

const OTHERS: readonly Group[] = [
  { key: "contested", title: "Contested", holds: ({ status }) => status === "contested", always },
  { key: "moved", title: "Changed minds", holds: ({ moved }) => moved },
  {
    key: "wrong",
    title: "Wrong",
    holds: ({ known }) => known?.wrong === true,
    always: (run) => run.command === "eval",
  },
  { key: "failed", title: "Failed calls", holds: ({ failed }) => failed },
  { key: "edited", title: "Edited", holds: ({ edited }) => edited },
  { key: "introduced", title: "Introduced", holds: ({ introduced }) => introduced === true },
  { key: "old", title: "Passed as old", holds: ({ status }) => status === "old" },
  { key: "baseline", title: "In the baseline", holds: ({ status }) => status === "baseline" },
];

const SUPPRESSED: Group = { key: "suppressed", title: "Suppressed", holds: ({ status }) => status === "suppressed" };

export function groupsOf({ command }: RunIndex): Group[] {
  return command === "triage" ? [ALL, ...BY_ALERT_STATUS, ...OTHERS] : [ALL, ...BY_VERDICT, ...OTHERS, SUPPRESSED];
}

/** A triage's summary also counts, as unknown, the alerts whose code couldn't be read. They have no row. */
export function sizeOf({ key, holds }: Group, { command, rows, skipped }: RunIndex): number {
  const unread = command === "triage" && (key === ALL.key || key === "unknown") ? skipped.length : 0;
  return rows.filter(holds).length + unread;
}

/** The rows that pass the route's search and filters, or `undefined` while the words to search are unpacked. */
export function useRows(run: RunIndex, { q = "", show = "", cwe, file, order }: Route): readonly Row[] | undefined {
  const words = useLoaded(q.trim() ? run : undefined, wordsOf);
  return useMemo(() => {
    const terms = q.toLowerCase().split(/\s+/).filter(Boolean);
    if (terms.length > 0 && !words) return undefined;
    const holds = groupsOf(run).find(({ key }) => key === show)?.holds ?? always;
    const rows = run.rows.filter(
      (row, index) =>
        holds(row) &&
        (cwe === undefined || row.cwe.includes(cwe)) &&
        (file === undefined || row.path === file) &&
        terms.every((term) => words?.[index]?.includes(term)),
    );
    return order === "risk" ? rows.sort((a, b) => (b.risk ?? -1) - (a.risk ?? -1)) : rows;
  }, [run, words, q, show, cwe, file, order]);
}
