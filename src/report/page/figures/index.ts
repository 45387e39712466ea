import type { FigureData } from "../../figures-data.js";
import { type Card, figureCard, html } from "./card.js";
import "./figures.css";

function dispose(cards: readonly Card[]): void {
  for (const card of cards) card.dispose();
}

/** Adds the figures to `container`, and redraws them as its width changes. Returns what takes them away again. */
export function renderFigures(container: HTMLElement, { together, runs }: FigureData): () => void {
  const shared = together.map((figure) => figureCard(figure, "runs"));
  const grid = html("div", "figure-grid");
  let own: Card[] = [];
  const show = (index: number): void => {
    const { name = "", figures = [] } = runs[index] ?? {};
    dispose(own);
    own = figures.map((figure) => figureCard(figure, name));
    grid.replaceChildren(...own.map(({ element }) => element));
  };

  const root = html("div", "figures");
  if (runs.length > 1) {
    const choice = html("select", "", ...runs.map(({ name }) => html("option", "", name)));
    choice.setAttribute("aria-label", "Run to show");
    choice.addEventListener("change", () => show(choice.selectedIndex));
    root.append(
      html("h2", "", "The runs side by side"),
      html("div", "figure-grid", ...shared.map(({ element }) => element)),
      html("div", "figure-choice", html("h2", "", "One run"), choice),
    );
  }
  root.append(grid);
  show(0);
  container.append(root);
  return () => {
    dispose([...shared, ...own]);
    root.remove();
  };
}
