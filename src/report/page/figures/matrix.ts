import * as Plot from "@observablehq/plot";
import type { MatrixChart } from "../../figures-data.js";
import { LINE, label, MUTED, percent, strip, TONES } from "./style.js";
import { clean, widthOf, wrap } from "./text.js";

/** Light enough at its darkest for the page's own text colour, in either theme. */
export function shade(share: number): number {
  return 0.06 + share * 0.64;
}

export function matrixChart({ x, names, cells }: MatrixChart, width: number): Plot.PlotOptions {
  const left = Math.min(width * 0.25, Math.max(...names.map((name) => widthOf(clean(name)))) + 1) + 8;
  const side = Math.min(170, (width - left) / names.length);
  // A large panel on a small screen leaves room for the share alone. The table has the rest.
  const roomy = side >= 66;
  const step = roomy ? 66 : 36;
  const headings = names.map((name) => wrap(name, side - 4, { most: 2 }));
  const top = 24 + Math.max(...headings.map((lines) => lines.length)) * LINE;
  const centred = { textAnchor: "middle" } as const;
  const placed = cells.map((cell) => {
    const [x1, y1] = [left + cell.column * side, top + cell.row * step];
    return { ...cell, x1, y1, x2: x1 + side - 3, y2: y1 + step - 3, opacity: shade(cell.share ?? 0) };
  });
  return {
    ...strip(width, top + names.length * step, [
      label(x, left + (side * names.length) / 2, 8, { ...centred, fill: MUTED }),
      ...names.flatMap((name, index) => {
        const title = (): string => clean(name);
        const heading = headings[index]?.join("\n") ?? "";
        return [
          label(heading, left + (index + 0.5) * side, top - 8, { ...centred, title, lineAnchor: "bottom" }),
          label(wrap(name, left - 8, { most: 2 }).join("\n"), 0, top + (index + 0.5) * step, { title }),
        ];
      }),
      Plot.rect(placed, { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill: TONES.right, fillOpacity: "opacity", r: 3 }),
      ...placed.flatMap(({ x1, x2, y1, y2, share, details }) => {
        const [middle, detailed] = [(x1 + x2) / 2, roomy && details.length > 0];
        return [
          label(share === null ? "n/a" : percent(share), middle, detailed ? y1 + 15 : (y1 + y2) / 2, {
            ...centred,
            fontWeight: "bold",
            fontSize: roomy ? 14 : 11,
          }),
          detailed ? label(details.join("\n"), middle, y1 + 41, { ...centred, fontSize: 11 }) : null,
        ];
      }),
    ]),
    opacity: { type: "identity" },
  };
}
