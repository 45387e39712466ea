import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Turn } from "../../../../core/decision.js";
import type { Debate } from "../../data.js";
import { VerdictMark } from "../marks.js";
import { basisText, roundName } from "../wording.js";
import { agentsOf, roundsOf, type Selected, stepAgent, stepRound } from "./navigation.js";

const EXCERPT_LENGTH = 200;

export function changedIn({ changes }: Debate, { agent, round }: Turn): boolean {
  return changes.some((change) => change.agent === agent && change.round === round);
}

interface GridProps {
  readonly debate: Debate;
  readonly selected: Selected;
  /** The agent last selected, remembered while the decision is shown. */
  readonly agent: string | undefined;
  readonly go: (selected: Selected) => void;
}

function Cell({ debate, turn, selected, go }: Omit<GridProps, "agent"> & { turn: Turn }): JSX.Element {
  const { agent, round, opinion, failure } = turn;
  const verdict = opinion?.verdict ?? "unknown";
  const changed = changedIn(debate, turn);
  return (
    <button
      type="button"
      class={`cell ${verdict}${changed ? " moved" : ""}`}
      aria-label={`${agent}, ${roundName(round)}: ${opinion?.verdict ?? "no opinion"}${changed ? ", changed its mind" : ""}`}
      aria-pressed={turn === selected}
      tabIndex={turn === selected ? 0 : -1}
      onClick={() => go(turn)}
    >
      {changed && <span class="tag changed">changed its mind</span>}
      <VerdictMark verdict={verdict} label={failure && "no opinion"} />
      <span class="excerpt">{(opinion?.explanation ?? failure?.message)?.slice(0, EXCERPT_LENGTH)}</span>
    </button>
  );
}

/**
 * A table of agents by rounds, then the decision. Left and right keys work anywhere; up and down need the focus here.
 */
export function Grid({ debate, selected, agent, go }: GridProps): JSX.Element {
  const { turns, decision } = debate;
  const rounds = roundsOf(turns);
  const box = useRef<HTMLDivElement>(null);
  const focused = (): boolean => box.current?.contains(document.activeElement) ?? false;
  const step = (by: 1 | -1): void => go(stepRound(turns, selected, by, selected?.agent ?? agent));
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
      if (altKey || ctrlKey || metaKey || shiftKey || target instanceof HTMLSelectElement) return;
      if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
      else if ((key === "ArrowUp" || key === "ArrowDown") && focused())
        go(stepAgent(turns, selected, key === "ArrowUp" ? -1 : 1));
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  useLayoutEffect(() => {
    if (focused()) box.current?.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus();
  }, [selected]);
  return (
    <section class="card grid" aria-label="The debate">
      <header>
        <h2>The debate</h2>
        <small class="hint">Arrow keys step through it</small>
        <button
          type="button"
          class="button"
          aria-label="Previous round"
          aria-disabled={selected?.round === rounds[0]}
          onClick={() => step(-1)}
        >
          ←
        </button>
        <button type="button" class="button" aria-label="Next round" aria-disabled={!selected} onClick={() => step(1)}>
          →
        </button>
      </header>
      <div ref={box} class="cells">
        {turns.length > 0 && (
          <table style={{ "--rounds": rounds.length }}>
            <thead>
              <tr>
                <td />
                {rounds.map((round) => (
                  <th key={round} scope="col" aria-current={round === selected?.round && "step"}>
                    {roundName(round)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {agentsOf(turns).map((name) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {rounds.map((round) => {
                    const turn = turns.find((one) => one.agent === name && one.round === round);
                    return (
                      <td key={round}>{turn && <Cell debate={debate} turn={turn} selected={selected} go={go} />}</td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        )}
        <button
          type="button"
          class={`cell decision ${decision.verdict}`}
          aria-pressed={!selected}
          tabIndex={selected ? -1 : 0}
          onClick={() => go(undefined)}
        >
          <b>Decision</b>
          <VerdictMark verdict={decision.verdict} />
          <small>{basisText(decision)}</small>
        </button>
      </div>
    </section>
  );
}
