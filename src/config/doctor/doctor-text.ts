import { count, oneLine, type Paint, paragraph } from "../../io/terminal/text.js";
import type { DoctorReport } from "./doctor.js";

const COLOURS = { ok: "green", warning: "yellow", broken: "red", unused: "dim" } as const;
const INDENT = 9;

export function doctorText({ checks }: DoctorReport, paint: Paint): string {
  const lines = checks.flatMap(({ key, status, messages }) => [
    paint(COLOURS[status], status.padEnd(INDENT)) + oneLine(key),
    ...messages.map((message) => paragraph(message, INDENT)),
  ]);
  const broken = checks.filter(({ status }) => status === "broken").length;
  return [...lines, "", broken > 0 ? `${count(broken, "thing")} to mend.` : "Nothing is broken."].join("\n");
}
