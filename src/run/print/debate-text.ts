import { alertText } from "../../../agents/question.js";
import { type Decision, isContested, type Opinion, type Turn } from "../../../core/decision.js";
import { endLineOf, linesOf, type Subject } from "../../../core/subject.js";
import { changesOfMind } from "../../../core/turns.js";
import { count, oneLine, type Paint, paragraph, plain } from "../../io/terminal/text.js";
import { basisText as basisWords, riskText, severityText } from "../../io/wording.js";
import type { LoggedReview } from "../log/run.js";

const COLOURS = { vulnerable: "red", benign: "green", unknown: "yellow" } as const;
const OUTPUT_LINES = 8;

export function verdictText(verdict: Decision["verdict"], paint: Paint): string {
  return paint(COLOURS[verdict], verdict);
}

/** How a decision came about, on one line, whatever a graph gave as its basis. */
export function basisText(decision: Parameters<typeof basisWords>[0]): string {
  return oneLine(basisWords(decision));
}

export function subjectText(subject: Subject): string {
  const place = `${subject.path ?? "lines"}:${subject.startLine}-${endLineOf(subject)}`;
  return oneLine(subject.name ? `${place} ${subject.name}` : subject.id);
}

/** Such as "high severity; CWE-787; lines 3, 4; ARR30-C". */
export function citationsText({
  severity,
  cwe,
  lines,
  cites,
}: Pick<Opinion, "severity" | "cwe" | "lines" | "cites">): string {
  const where = lines.length > 0 ? `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}` : "";
  return oneLine([severityText({ severity }), cwe.join(", "), where, cites.join(", ")].filter(Boolean).join("; "));
}

/** A suggested fix, which may be code, so it is not wrapped. Empty if there is none. */
export function fixText({ fix }: Pick<Opinion, "fix">, indent: number): string {
  return fix ? plain(`Suggested fix: ${fix}`).replace(/^/gm, " ".repeat(indent)) : "";
}

/** The function's lines behind their numbers: all of them, or `only` those. */
export function codeText({ code, startLine }: Subject, only?: readonly number[]): string {
  const lines = linesOf(code).map((text, index) => ({ text, number: startLine + index }));
  return lines
    .filter(({ number }) => only?.includes(number) ?? true)
    .map(({ text, number }) => `  ${String(number).padStart(5)} | ${plain(text)}`)
    .join("\n");
}

/** Each call, and the beginning of its output. */
function toolsText(tools: Turn["tools"] = [], paint: Paint): string[] {
  return tools.flatMap(({ name, arguments: given, output }) => {
    const lines = linesOf(output).filter((line) => !/^`{3,}\w*$/.test(line));
    const rest = lines.length > OUTPUT_LINES ? [`(${count(lines.length - OUTPUT_LINES, "more line")})`] : [];
    const shown = [...lines.slice(0, OUTPUT_LINES), ...rest].map((line) => paint("dim", `      ${plain(line)}`));
    return [`    Called ${oneLine(`${name} ${given}`)}`, ...shown];
  });
}

function turnText(
  { agent, opinion, failure, references, shed, tools, edited }: Turn,
  changed: boolean,
  paint: Paint,
): string[] {
  const notes = [
    references && `Looked up: ${references.map(({ id }) => id).join(", ")}`,
    shed && `Left out to fit the context: ${shed.join(", ")}`,
  ];
  const name = paint("bold", oneLine(agent));
  if (failure)
    return [
      `  ${name}: ${paint("yellow", `no opinion (${failure.reason})`)}`,
      ...toolsText(tools, paint),
      paragraph(failure.message, 4),
    ];
  const unsupported = citationsText({ cwe: [], ...opinion.unsupported });
  const heading = [
    verdictText(opinion.verdict, paint),
    riskText(opinion),
    changed && paint("bold", "(changed its mind)"),
    edited && paint("yellow", "(edited)"),
    citationsText(opinion),
  ];
  return [
    `  ${name}: ${heading.filter(Boolean).join("  ")}`,
    ...toolsText(tools, paint),
    paragraph(opinion.explanation, 4),
    fixText(opinion, 4),
    ...[...notes, unsupported && `Unsupported citations: ${unsupported}`].map((note) =>
      note ? paint("dim", paragraph(note, 4)) : "",
    ),
  ].filter(Boolean);
}

/** One debate, round by round. */
export function debateText({ subject, repeat, turns, decision }: LoggedReview, paint: Paint): string {
  const changes = changesOfMind(turns);
  const rounds = [...new Set(turns.map(({ round }) => round))].flatMap((round) => [
    "",
    paint("bold", round === 0 ? "Opening opinions" : `Round ${round}`),
    ...turns
      .filter((turn) => turn.round === round)
      .flatMap((turn) =>
        turnText(
          turn,
          changes.some((change) => change.agent === turn.agent && change.round === round),
          paint,
        ),
      ),
  ]);
  const end = isContested(decision)
    ? `Decision: ${paint("yellow", "contested")} (benign by ${basisText(decision)})`
    : `Decision: ${verdictText(decision.verdict, paint)} (${basisText(decision)})`;
  const title = `== ${subjectText(subject)}${repeat > 0 ? `, repeat ${repeat}` : ""}`;
  const alert = subject.question?.kind === "alert" ? ["", paragraph(alertText(subject.question), 2)] : [];
  return [paint("bold", title), codeText(subject), ...alert, ...rounds, "", end].join("\n");
}
