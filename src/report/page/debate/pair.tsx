import type { JSX } from "preact";
import type { Debate, Row } from "../../data.js";
import { DebateSummary, Tags, VerdictMark } from "../marks.js";
import { debateRoute, linkTo, type Route } from "../route.js";
import { Diff } from "./code.js";
import { Fold } from "./fold.js";
import { Raw } from "./steps.js";

export interface Half {
  readonly row: Row;
  readonly debate: Debate;
}

function rulingText({ counts, by, reason }: NonNullable<Debate["ruling"]>): string {
  const outcome = counts === null ? "no ruling" : counts ? "the finding stands" : "another flaw, so scored as benign";
  return `Judge (${by}): ${outcome}. ${reason}`;
}

function HalfLink({
  half: { row, debate },
  title,
  open,
  route,
}: {
  half: Half;
  title: string;
  open: boolean;
  route: Route;
}): JSX.Element {
  return (
    <a class="half" href={linkTo(debateRoute(route, row))} aria-current={open && "page"}>
      <span class="line-up">
        <b>{title}</b>
        <small>{open ? "shown below" : "open its debate"}</small>
      </span>
      <span class="line-up">
        <small>decided</small>
        <VerdictMark verdict={row.verdict} />
        <small>{row.basis}</small>
        <Tags row={row} />
      </span>
      <span class="excerpt">{row.preview}</span>
      {debate.ruling && <span class="ruling">{rulingText(debate.ruling)}</span>}
      <DebateSummary rounds={row.rounds} />
    </a>
  );
}

/** What the benchmark knows and no agent saw: a pair's halves together, the patch, and the flaw. */
export function Pair({
  halves,
  open,
  route,
}: {
  halves: readonly Half[];
  open: Half;
  route: Route;
}): JSX.Element | null {
  const { truth, subject } = open.debate;
  if (!truth) return null;
  const [flawed, fixed] = [true, false].map((label) => halves.find(({ row }) => row.known?.label === label));
  const titleOf = (half: Half): string => {
    if (flawed && fixed) return half === flawed ? "Vulnerable half" : "Fixed half";
    return half === flawed ? "Labelled vulnerable" : "Labelled benign";
  };
  const { cve, cwe, project, commit, description, commitMessage, patch } = truth;
  const names = [cve, ...cwe, project].filter(Boolean).join(" · ");
  return (
    <section class="card pair" aria-label="The truth">
      <div class="halves">
        {halves.map((half) => (
          <HalfLink key={half.row.id} half={half} title={titleOf(half)} open={half === open} route={route} />
        ))}
      </div>
      <div class="known">
        {(names || description || commitMessage || commit) && (
          <Fold title={`The known flaw${names && `: ${names}`}`}>
            <p class="prose">{description ?? "The dataset has no description of it."}</p>
            <Raw label="Commit" text={commit} />
            <Raw label="Commit message" text={commitMessage} />
          </Fold>
        )}
        {flawed && fixed ? (
          <Fold title="The patch" open>
            <Diff before={flawed.debate.subject.code} after={fixed.debate.subject.code} language={subject.language} />
          </Fold>
        ) : (
          patch && (
            <Fold title="The patch">
              <pre class="raw">{patch}</pre>
            </Fold>
          )
        )}
      </div>
    </section>
  );
}
