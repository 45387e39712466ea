import { structuredPatch } from "diff";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { linesOf } from "../../../../core/lines.js";
import type { Debate } from "../../data.js";
import { visible } from "../wording.js";
import { highlight, type Language, type Span } from "./highlight.js";

function Line({
  sign,
  number,
  spans = [],
  kind,
}: {
  sign: string;
  number: number;
  spans?: readonly Span[];
  kind: string;
}): JSX.Element {
  return (
    <div class={`line ${kind}`} data-line={number}>
      <span class="gutter">
        <span>{sign}</span>
        {number}
      </span>
      <code>
        {spans.map(({ text, kind }, index) => (
          <span key={index} class={kind && `token-${kind}`}>
            {visible(text)}
          </span>
        ))}
      </code>
    </div>
  );
}

/** Scrolls the function's own box, and not the page, to a line that is out of sight. */
export function scrollToLine(number: number): void {
  const line = document.querySelector<HTMLElement>(`.subject [data-line="${number}"]`);
  const box = line?.parentElement;
  if (!line || !box) return;
  const top = line.offsetTop - box.scrollTop;
  if (top < 0 || top + line.offsetHeight > box.clientHeight) box.scrollTop = line.offsetTop - box.clientHeight / 3;
}

/** The lines that a review's question is about. */
export function linesAskedAbout({ question, code, startLine }: Debate["subject"]): readonly number[] {
  if (question?.kind !== "alert") return question?.lines ?? [];
  const { line, endLine = line } = question;
  if (line === undefined || endLine === undefined) return [];
  return linesOf(code)
    .map((_, index) => startLine + index)
    .filter((number) => number >= line && number <= endLine);
}

/** The function under review, with the `cited` lines highlighted. */
export function Code({ subject, cited }: { subject: Debate["subject"]; cited: readonly number[] }): JSX.Element {
  const lines = useMemo(() => highlight(subject.code, subject.language), [subject]);
  const asked = useMemo(() => linesAskedAbout(subject), [subject]);
  const wanted = cited[0] ?? asked[0];
  useLayoutEffect(() => {
    if (wanted !== undefined) scrollToLine(wanted);
  }, [wanted]);
  return (
    <section class="code subject" aria-label="The function under review">
      {lines.map((spans, index) => {
        const number = subject.startLine + index;
        const isCited = cited.includes(number);
        const kind = [isCited && "cited", asked.includes(number) && "asked"].filter(Boolean).join(" ");
        return <Line key={number} sign={isCited ? "▸" : ""} number={number} spans={spans} kind={kind} />;
      })}
    </section>
  );
}

function diffLines(before: string, after: string, language: Language): JSX.Element[] {
  const [was = "", now = ""] = [before, after].map((code) => `${linesOf(code).join("\n")}\n`);
  const [old, fresh] = [highlight(before, language), highlight(after, language)];
  return structuredPatch("", "", was, now, undefined, undefined, { context: 3 }).hunks.flatMap((hunk) => {
    let [from, to] = [hunk.oldStart, hunk.newStart];
    const lines = hunk.lines.map(([sign]) => {
      const key = `${from} ${to}`;
      if (sign === "-") return <Line key={key} sign="−" number={from} spans={old[from++ - 1]} kind="removed" />;
      if (sign === " ") from++;
      return (
        <Line
          key={key}
          sign={sign === "+" ? "+" : ""}
          number={to}
          spans={fresh[to++ - 1]}
          kind={sign === "+" ? "added" : ""}
        />
      );
    });
    return [<div key={hunk.oldStart} class="gap" />, ...lines];
  });
}

/** What a fix changed, with three lines around each change. */
export function Diff({ before, after, language }: { before: string; after: string; language: Language }): JSX.Element {
  const lines = useMemo(() => diffLines(before, after, language), [before, after, language]);
  return <div class="code diff">{lines.length > 0 ? lines : <p class="empty">The two are the same.</p>}</div>;
}

const KINDS: Readonly<Record<string, string>> = { "-": "removed", "+": "added" };

/** A diff as agents are shown one: lines behind `-`, `+` or a space, and `@@` where some are left out. */
export function SignedLines({ text }: { text: string }): JSX.Element {
  const lines = linesOf(text).map((line, index) =>
    line === "@@" ? (
      <div key={index} class="gap" />
    ) : (
      <div key={index} class={`line ${KINDS[line.charAt(0)] ?? ""}`}>
        <span class="gutter">
          <span>{line.charAt(0).replace("-", "−")}</span>
        </span>
        <code>{visible(line.slice(1)) || " "}</code>
      </div>
    ),
  );
  return <div class="code diff signed">{lines}</div>;
}
