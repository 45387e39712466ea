import type { Subject } from "../../../../core/subject.js";

export type Language = Subject["language"];

/** The lines as the agents' prompts number them. The module that does so there needs Node. */
export function linesOf(code: string): string[] {
  return code.replace(/[\r\n]+$/, "").split(/\r\n|\r|\n/);
}
