import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { languageTitle } from "../../../../core/language.js";
import type { Debate, Row, RunIndex } from "../../data.js";
import { Outcome, Tags } from "../marks.js";
import { Unreviewed } from "../notices.js";
import { debateRoute, linkTo, listRoute, type Navigation } from "../route.js";
import { Models } from "../run/summary.js";
import { debateOf, useLoaded } from "../store.js";
import { count, number, placeText, turnName, visible } from "../wording.js";
import { AlertCard } from "./alert.js";
import { ChangeCard } from "./change.js";
import { Code, linesAskedAbout } from "./code.js";
import { Grid } from "./grid.js";
import type { Selected } from "./navigation.js";
import { DecisionPanel, TurnPanel } from "./opinion.js";
import { type Half, Pair } from "./pair.js";

function loadHalves(rows: readonly Row[]): Promise<Half[]> {
  return Promise.all(rows.map(async (row) => ({ row, debate: await debateOf(row) })));
}

function RoundScore({ debate, route, amend }: Navigation & { debate: Debate }): JSX.Element {
  const { subject, turns, decision, names } = debate;
  const inRound = turns.filter(({ round }) => String(round) === route.round);
  const own = inRound.filter(({ agent }) => agent === route.agent);
  const selected =
    route.round === "decision"
      ? undefined
      : (own.find(({ sample }) => sample?.toString() === route.sample) ?? own[0] ?? inRound[0] ?? turns[0]);
  const go = (to: Selected): void =>
    amend({
      round: String(to?.round ?? "decision"),
      agent: (to ?? selected)?.agent ?? route.agent,
      sample: to?.sample?.toString(),
    });
  const cited = (selected ? selected.opinion?.lines : decision.lines) ?? [];
  const speaker = selected ? `${selected.agent} (${turnName(names, selected).toLowerCase()})` : "The decision";
  return (
    <div class="stage">
      <Grid debate={debate} selected={selected} agent={route.agent} go={go} />
      <div class="card source">
        <header>
          <h2>{languageTitle(subject.language)} function</h2>
          {linesAskedAbout(subject).length > 0 && (
            <small class="asked-key">{subject.question?.kind === "alert" ? "the alert" : "changed"}</small>
          )}
          <small role="status">
            {speaker} cites {cited.length > 0 ? count(cited.length, "line") : "no line"}
          </small>
        </header>
        <Code subject={subject} cited={cited} />
      </div>
      {selected ? (
        <TurnPanel key={selected.agent} debate={debate} turn={selected} />
      ) : (
        <DecisionPanel debate={debate} />
      )}
    </div>
  );
}

interface DebateProps extends Navigation {
  readonly run: RunIndex;
  readonly row: Row;
  /** The rows that pass the list's filters, which Previous and Next go through. */
  readonly listed: readonly Row[];
}

export function DebateView({ run, row, listed, ...navigation }: DebateProps): JSX.Element {
  const { route } = navigation;
  const rows = useMemo(
    () =>
      run.rows.filter(
        (one) => one === row || (row.known && one.known?.pair === row.known.pair && one.repeat === row.repeat),
      ),
    [run, row],
  );
  const halves = useLoaded(rows, loadHalves);
  const open = halves?.find((half) => half.row === row);
  const place = listed.indexOf(row);
  const linkOf = (other?: Row): string | undefined => other && linkTo(debateRoute(route, other));
  const suppression = open?.debate.suppression;
  const question = open?.debate.subject.question;
  return (
    <>
      <nav class="trail" aria-label="Debates of this run">
        <a href={linkTo({ ...listRoute(route), view: "list" })}>← All of {visible(run.name)}</a>
        {place >= 0 && listed.length > 1 && (
          <span>
            {number(place + 1)} of {number(listed.length)}
            <a class="button" href={linkOf(listed[place - 1])}>
              Previous
            </a>
            <a class="button" href={linkOf(listed[place + 1])}>
              Next
            </a>
          </span>
        )}
      </nav>
      <div class="title">
        <h1>{visible(row.name)}</h1>
        <Outcome row={row} />
        <Tags row={row} />
      </div>
      <p class="facts">{[placeText(row), row.basis, ...row.cwe].filter(Boolean).join(" · ")}</p>
      <Models run={run} />
      {run.rows.every(({ id }) => id === row.id) && <Unreviewed run={run} />}
      {suppression && (
        <p class="notice">
          Suppressed by a comment on line {suppression.line}: {suppression.reason}
        </p>
      )}
      {halves && open && (
        <div key={row.at.join()}>
          <Pair halves={halves} open={open} route={route} />
          {question?.kind === "change" && <ChangeCard change={question} />}
          {question?.kind === "alert" && <AlertCard alert={question} row={row} />}
          <RoundScore debate={open.debate} {...navigation} />
        </div>
      )}
    </>
  );
}
