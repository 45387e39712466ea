import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Turn } from "../../../../core/decision.js";
import { changedMind, roundsOf, turnsOfRound } from "../../../../core/turns.js";
import type { Debate } from "../../data.js";
import { VerdictMark } from "../marks.js";
import { listText, riskText, verdictText } from "../wording.js";
import { agentsOf, type Selected, stepAgent, stepRound } from "./navigation.js";

const EXCERPT_LENGTH = 200;

/** Whose opinions an agent was shown for a turn. Empty for an opening that it gave alone, or if the log doesn't say. */
export function heardText({ round, heard }: Turn): string {
  if (!heard || (round === 0 && heard.length === 0)) return "";
  return `heard ${listText(heard) || "no other agent"}`;
}

/** Whether an agent missed one of those who opened. Only then does its cell say whom it heard. */
function missedSomeone({ turns }: Debate, { agent, heard = [] }: Turn): boolean {
  return turns.some((other) => other.round === 0 && other.agent !== agent && !heard.includes(other.agent));
}

/** MAVUL's architect may share a verdict and still disagree. */
export function agreementText({ answer }: Turn): string {
  const { agrees } = (answer ?? {}) as { agrees?: unknown };
  return typeof agrees === "boolean" ? (agrees ? "agrees" : "disagrees") : "";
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
  const changed = changedMind(debate.turns, turn);
  const flag = [turn.edited && "edited", changed && "changed its mind"].filter(Boolean).join(", ");
  const facts = [
    opinion && riskText(opinion),
    agreementText(turn),
    round > 0 && missedSomeone(debate, turn) && heardText(turn),
  ];
  return (
    <button
      type="button"
      class={`cell ${verdict}${changed ? " moved" : ""}`}
      aria-label={`${agent}, ${debate.names.rounds[round]}: ${opinion ? verdictText(verdict, debate.subject.question?.kind === "alert") : "no opinion"}${flag && `, ${flag}`}`}
      aria-pressed={turn === selected}
      tabIndex={turn === selected ? 0 : -1}
      onClick={() => go(turn)}
    >
      {flag && <span class="tag changed">{flag}</span>}
      <span class="line-up">
        <VerdictMark verdict={verdict} label={failure && "no opinion"} />
        {facts.some(Boolean) && <small>{facts.filter(Boolean).join(" · ")}</small>}
      </span>
      <span class="excerpt">{(opinion?.explanation ?? failure?.message)?.slice(0, EXCERPT_LENGTH)}</span>
    </button>
  );
}

/**
 * A table of agents by rounds, then the decision. Left and right keys work anywhere; up and down need the focus here.
 */
export function Grid({ debate, selected, agent, go }: GridProps): JSX.Element {
  const { turns, decision, names } = debate;
  const rounds = roundsOf(turns).filter((round) => round !== names.ruling);
  const ruling = turns.find(({ round }) => round === names.ruling);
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
        <h2>{names.title}</h2>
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
                    {names.rounds[round]}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {agentsOf(turns).map((name) => (
                <tr key={name}>
                  <th scope="row">
                    {name} {Object.hasOwn(names.agents, name) && <small>{names.agents[name]}</small>}
                  </th>
                  {name === ruling?.agent ? (
                    <td colSpan={rounds.length}>
                      <Cell debate={debate} turn={ruling} selected={selected} go={go} />
                    </td>
                  ) : (
                    rounds.map((round) => (
                      <td key={round}>
                        {turnsOfRound(turns, round)
                          .filter((turn) => turn.agent === name)
                          .map((turn) => (
                            <Cell key={turn.sample ?? 0} debate={debate} turn={turn} selected={selected} go={go} />
                          ))}
                      </td>
                    ))
                  )}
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
          <small>{names.basis}</small>
        </button>
      </div>
    </section>
  );
}
