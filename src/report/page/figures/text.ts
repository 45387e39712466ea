import { FONT, FONT_SIZE } from "./style.js";

/** What XML can't hold, and the marks that reorder text. */
const UNFIT = /[\p{Cc}\p{Cs}\ufffe\uffff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

/** `null` where there is no canvas, as under Node. */
let measuringContext: CanvasRenderingContext2D | null | undefined;

/** About the width of a character, in ems, in DejaVu Sans: the widest font that a viewer may use for `FONT`. */
function emsOf(character: string): number {
  if (/[ !'.,:;/[\]fijltI|·]/.test(character)) return 0.32;
  if (/[()r-]/.test(character)) return 0.41;
  if (/[mwMW%@…\u{1100}-\u{10ffff}]/u.test(character)) return 1;
  return /\p{Lu}/u.test(character) ? 0.73 : 0.62;
}

/** Users' text as one line that any SVG file can hold. */
export function clean(text: string): string {
  return text.replace(/\s+/g, " ").trim().replace(UNFIT, "\ufffd");
}

/** A, B, ... Z, AA. A number would run into a name such as "2 rounds". */
export function letterOf(index: number): string {
  return (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

export function widthOf(text: string, size = FONT_SIZE, bold = false): number {
  if (measuringContext === undefined) measuringContext = document.createElement("canvas").getContext("2d");
  if (!measuringContext) return [...text].reduce((sum, next) => sum + emsOf(next), 0) * size * (bold ? 1.14 : 1);
  measuringContext.font = `${bold ? "bold " : ""}${size}px ${FONT}`;
  return measuringContext.measureText(text).width;
}

/** Lines no wider than `width`, broken between words where they can be. An ellipsis ends what needs more than `most`. */
export function wrap(text: string, width: number, { most = Infinity, size = FONT_SIZE, bold = false } = {}): string[] {
  const lines: string[] = [];
  let rest = [...clean(text)];
  while (rest.length > 0) {
    const fits = (end: number, tail = ""): boolean => widthOf(rest.slice(0, end).join("") + tail, size, bold) <= width;
    if (fits(rest.length)) return [...lines, rest.join("")];
    const tail = lines.length + 1 >= most ? "…" : "";
    let end = 1;
    while (fits(end + 1, tail)) end++;
    if (tail) return [...lines, rest.slice(0, end).join("") + tail];
    const space = rest.lastIndexOf(" ", end);
    lines.push(rest.slice(0, space > 0 ? space : end).join(""));
    rest = rest.slice(space > 0 ? space + 1 : end);
  }
  return lines;
}
