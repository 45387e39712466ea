import { lstatSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import type { Figure, FigureData } from "./figures-data.js";
import { builtFile } from "./html.js";

/** What the page's `figures/drawing.ts` exports. */
interface Drawing {
  figureFile(figure: Figure): string;
  figureStem(figure: Figure, name: string): string;
}

/** The last line of a file. With it, a figure that was edited since is known to be the user's. */
function signature(svg: string): string {
  return `<!-- vulmoot ${digest(svg).slice(0, 16)} -->\n`;
}

function mayReplace(file: string): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })) return true;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const text = readFileSync(file, "utf8");
  return text.endsWith(signature(text.slice(0, -signature("").length)));
}

/** The text of each figure's SVG file, by its path in `folder`. It refuses a path that holds anything else. */
export async function figureFiles(data: FigureData | undefined, folder: string): Promise<Map<string, string>> {
  if (!data) throw new InputError("Only a run of eval or a study has figures. Leave out --figures.");
  const { figureFile, figureStem } = (await import(builtFile("drawing.js").href)) as Drawing;
  const files = new Map<string, string>();
  for (const { name, figures } of [{ name: "runs", figures: data.together }, ...data.runs]) {
    for (const figure of figures) {
      const stem = resolve(folder, figureStem(figure, name));
      let file = `${stem}.svg`;
      for (let number = 2; files.has(file); number++) file = `${stem}-${number}.svg`;
      if (!mayReplace(file))
        throw new InputError(
          `${file} exists, and is not a figure as vulmoot wrote it. Name another --figures, or remove it.`,
        );
      const svg = figureFile(figure);
      files.set(file, svg + signature(svg));
    }
  }
  return files;
}
