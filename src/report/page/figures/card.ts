import type { Figure } from "../../figures-data.js";
import { drawFigure, figureFile, figureStem } from "./drawing.js";
import { clean } from "./text.js";

const NARROWEST = 240;

export interface Card {
  readonly element: HTMLElement;
  /** Stops following the card's width. */
  dispose(): void;
}

export function html<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const element = document.createElement(name);
  if (className) element.className = className;
  element.append(...children.map((child) => (typeof child === "string" ? clean(child) : child)));
  return element;
}

function numbers({ title, findings, table: [heading = [], ...rows] }: Figure): HTMLElement {
  const header = (text: string, scope: string): HTMLElement => Object.assign(html("th", "", text), { scope });
  const body = rows.map(([name = "", ...cells]) =>
    html("tr", "", header(name, "row"), ...cells.map((cell) => html("td", "", cell))),
  );
  const head = html("thead", "", html("tr", "", ...heading.map((text) => header(text, "col"))));
  const table = html("table", "", head, html("tbody", "", ...body));
  table.setAttribute("aria-label", title);
  const scroller = Object.assign(html("div", "figure-table", table), { tabIndex: 0 });
  const details = html("details", "", html("summary", "", "Show the numbers"), scroller);
  return Object.assign(details, { open: findings !== undefined });
}

function save(figure: Figure, name: string): void {
  const href = URL.createObjectURL(new Blob([figureFile(figure)], { type: "image/svg+xml" }));
  Object.assign(html("a", ""), { href, download: `${figureStem(figure, name)}.svg` }).click();
  // The browser reads the file after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A figure with its words, its table and its button. `name` begins the name of the saved file. */
export function figureCard(figure: Figure, name: string): Card {
  const button = Object.assign(html("button", "", "Save as SVG"), { type: "button" });
  button.addEventListener("click", () => save(figure, name));
  const canvas = html("div", "figure-canvas");
  const element = html(
    "figure",
    figure.findings ? "figure figure-main" : "figure",
    html(
      "figcaption",
      "",
      html("div", "figure-head", html("h3", "", figure.title), button),
      html("p", "figure-note", figure.subject),
      html("p", "", figure.reading),
    ),
    ...figure.warnings.map((warning) => html("p", "figure-warning", `Warning: ${warning}`)),
    ...(figure.findings ?? []).map((finding) => html("p", "figure-finding", finding)),
    canvas,
    ...figure.notes.map((note) => html("p", "figure-note", note)),
    numbers(figure),
  );
  element.dataset.figure = figure.id;

  let [drawn, frame] = [0, 0];
  const draw = (): void => {
    const width = canvas.clientWidth;
    if (width === 0 || width === drawn) return;
    drawn = width;
    canvas.replaceChildren(drawFigure(figure, Math.max(NARROWEST, width)));
  };
  // Drawing changes the height that is observed, which the browser reports as an error unless it waits for a frame.
  const observer = new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  observer.observe(canvas);
  return {
    element,
    dispose(): void {
      observer.disconnect();
      cancelAnimationFrame(frame);
    },
  };
}
