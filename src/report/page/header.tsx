import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { ReportIndex, RunIndex } from "../data.js";
import { linkTo, listRoute, type Route } from "./route.js";

function ThemeButton(): JSX.Element {
  const [chosen, choose] = useState<"light" | "dark">();
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = chosen;
  }, [chosen]);
  const isDark = (): boolean => (chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  const label = "Switch between light and dark";
  return (
    <button
      type="button"
      class="button"
      aria-label={label}
      title={label}
      onClick={() => choose(isDark() ? "light" : "dark")}
    >
      <svg width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
        <circle cx="7" cy="7" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M7 1a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

interface HeaderProps {
  readonly index: ReportIndex;
  readonly run: RunIndex | undefined;
  readonly route: Route;
  readonly figures: boolean;
}

export function Header({ index, run, route, figures }: HeaderProps): JSX.Element {
  /** Runs of one benchmark share their ids, so the same debate stays open where the other run has it. */
  const switchTo = (name: string): void => {
    const { debate, repeat } = route;
    const rows = index.runs.find((other) => other.name === name)?.rows ?? [];
    const shared = rows.some((row) => row.id === debate && row.repeat === Number(repeat ?? 0));
    location.hash = linkTo({ run: name, ...(shared && { debate, repeat }) });
  };
  return (
    <header class="top">
      <span class="brand">
        <svg viewBox="0 0 24 22" aria-hidden="true">
          <path class="vulnerable" d="m12 0 6 10H6z" fill="currentColor" />
          <circle class="benign" cx="5.5" cy="16.5" r="3.8" fill="none" stroke="currentColor" stroke-width="2.4" />
          <rect x="14" y="12" width="9" height="9" rx="2" fill="var(--accent)" />
        </svg>
        vulmoot
      </span>
      <nav aria-label="Views">
        <a href={linkTo({ ...listRoute(route), view: "list" })} aria-current={!figures && "page"}>
          Debates
        </a>
        {index.figures && (
          <a href={linkTo({ run: route.run, view: "figures" })} aria-current={figures && "page"}>
            Figures
          </a>
        )}
      </nav>
      {index.runs.length > 1 && !figures && (
        <select aria-label="Run" value={run?.name} onChange={(event) => switchTo(event.currentTarget.value)}>
          {index.runs.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      <ThemeButton />
    </header>
  );
}
