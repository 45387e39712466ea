import { alertText } from "../../../agents/question.js";
import { isContested, type Turn } from "../../../core/decision.js";
import { linesOf } from "../../../core/lines.js";
import { changedMind, roundsOf, turnsOfRound } from "../../../core/turns.js";
import { count, oneLine, type Paint, paragraph, plain } from "../../io/terminal/text.js";
import { riskText } from "../../io/wording.js";
import type { LoggedReview } from "../log/run.js";
import { citationsText, codeText, fixText, subjectText, verdictText } from "./decision-text.js";
import { type Method, namesOf } from "./names.js";

const OUTPUT_LINES = 8;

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
export function debateText(review: LoggedReview, paint: Paint, method?: Method): string {
  const { subject, repeat, turns, decision } = review;
  const names = namesOf(review, method);
  const rounds = roundsOf(turns).flatMap((round) => [
    "",
    paint("bold", names.rounds[round] as string),
    ...turnsOfRound(turns, round).flatMap((turn) => turnText(turn, changedMind(turns, turn), paint)),
  ]);
  const end = isContested(decision)
    ? `Decision: ${paint("yellow", "contested")} (benign by ${oneLine(names.basis)})`
    : `Decision: ${verdictText(decision.verdict, paint)} (${oneLine(names.basis)})`;
  const title = `== ${subjectText(subject)}${repeat > 0 ? `, repeat ${repeat}` : ""}`;
  const alert = subject.question?.kind === "alert" ? ["", paragraph(alertText(subject.question), 2)] : [];
  return [paint("bold", title), codeText(subject), ...alert, ...rounds, "", end].join("\n");
}
