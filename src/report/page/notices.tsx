import type { JSX } from "preact";
import type { ReportIndex, RunIndex, Warning } from "../data.js";
import { linkTo } from "./route.js";
import { count, visible } from "./wording.js";

const OF_RUNS: readonly (readonly [Warning["kind"], string])[] = [
  ["unfinished", "Unfinished"],
  ["failed", "With failed calls"],
  ["unnamed", "With no model named"],
  ["edited", "Edited"],
];

function OwnWarning({ warning: { title, details } }: { warning: Warning }): JSX.Element {
  return (
    <div class="notice">
      <b>{title}</b>
      {details.map((detail) => (
        <p key={detail}>{visible(detail)}</p>
      ))}
    </div>
  );
}

/** The warnings of the run that is open, if one is, then links to the other runs that have any. */
export function Warnings({ index, run }: { index: ReportIndex; run: RunIndex | undefined }): JSX.Element {
  const { runs, notStarted } = index;
  const groups = OF_RUNS.map(([kind, label]) => ({
    label,
    names: runs.flatMap((one) => (one !== run && one.warnings.some((it) => it.kind === kind) ? one.name : [])),
  })).filter(({ names }) => names.length > 0);
  const stops = run
    ? []
    : runs.flatMap(({ warnings }) => warnings.find(({ kind }) => kind === "unfinished")?.details ?? []);
  return (
    <section aria-label="Warnings">
      {run?.warnings.map((warning) => (
        <OwnWarning key={warning.kind} warning={warning} />
      ))}
      {groups.length + notStarted.length > 0 && (
        <div class="notice">
          <b>{run ? "Other runs" : "Some runs"} have warnings.</b>
          {groups.map(({ label, names }) => (
            <p key={label}>
              {label}:{" "}
              {names.map((name, position) => [
                position > 0 && ", ",
                <a key={name} href={linkTo({ run: name, view: "list" })}>
                  {visible(name)}
                </a>,
              ])}
            </p>
          ))}
          {[...new Set(stops)].map((why) => (
            <p key={why}>{visible(why)}</p>
          ))}
          {notStarted.length > 0 && <p>This study is unfinished. Not started: {visible(notStarted.join(", "))}.</p>}
        </div>
      )}
    </section>
  );
}

function Places({ title, places }: { title: string; places: RunIndex["skipped"] }): JSX.Element | null {
  if (places.length === 0) return null;
  return (
    <details class="notice" open={places.length <= 3}>
      <summary>{title}</summary>
      <ul>
        {places.map(({ path, text }, index) => (
          <li key={index}>
            <code>{visible(path)}</code>: {visible(text)}
          </li>
        ))}
      </ul>
    </details>
  );
}

/** What a run had before it, and showed to no agent. */
export function Unreviewed({ run: { command, skipped, notes } }: { run: RunIndex }): JSX.Element {
  const unread =
    command === "triage"
      ? `${count(skipped.length, "alert")} got no review, as the code could not be read.`
      : `Code in ${count(skipped.length, "place")} could not be read, and was not reviewed.`;
  return (
    <>
      <Places title={unread} places={skipped} />
      <Places title={"Parts of the change were not reviewed."} places={notes} />
    </>
  );
}
