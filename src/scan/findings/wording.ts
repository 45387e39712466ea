import { ageText } from "../../io/wording.js";
import type { FunctionResult } from "../result.js";

/** `text`, cut to `most` characters with a mark that says so. */
export function clipped(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}… (cut)`;
}

/** Such as "left out to fit the context: caller:main", for a result that has `shed`. Not yet escaped. */
export function shedText({ shed = {} }: FunctionResult): string {
  return `left out to fit the context: ${[...new Set(Object.values(shed).flat())].join(", ")}`;
}

export function dissentText({ agent, explanation }: FunctionResult["dissent"][number]): string {
  return `Dissent by ${agent}: ${explanation}`;
}

/** Why a function may be vulnerable: the decision's reasons or, if it is contested, those of the dissenting agents. */
export function caseAgainst(
  result: FunctionResult,
): Pick<FunctionResult, "explanation" | "severity" | "cwe" | "lines" | "cites"> {
  if (result.verdict !== "benign") return result;
  const { dissent } = result;
  return {
    explanation: dissent.map(dissentText).join("\n\n"),
    cwe: [...new Set(dissent.flatMap(({ cwe }) => cwe))],
    lines: [...new Set(dissent.flatMap(({ lines }) => lines))].sort((a, b) => a - b),
    cites: [...new Set(dissent.flatMap(({ cites }) => cites))],
  };
}

/** What a change has to do with a result, such as "depends on the changed macro LIMIT". Not yet escaped. */
export function changeText({ changedDefinitions = [], introduced }: FunctionResult): string {
  const names = [...new Set(changedDefinitions.map(({ name }) => name))];
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return [
    names.length > 0 && `depends on the changed ${names.slice(0, 3).join(", ")}${more}`,
    introduced !== undefined && ageText(introduced),
  ]
    .filter(Boolean)
    .join("; ");
}
