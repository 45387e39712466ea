import type { JSX } from "preact";
import type { Opinion, Turn } from "../../../../core/decision.js";
import { turnKey } from "../../../../core/place.js";
import { changedMind } from "../../../../core/turns.js";
import type { Debate, Step } from "../../data.js";
import { Rating, VerdictMark } from "../marks.js";
import { riskText, turnName, visible } from "../wording.js";
import { scrollToLine } from "./code.js";
import { Fold } from "./fold.js";
import { agreementText, heardText } from "./grid.js";
import { References } from "./references.js";
import { Raw, Steps } from "./steps.js";

type Cited = Pick<Opinion, "cwe" | "lines" | "cites"> &
  Partial<Pick<Opinion, "unsupported" | "severity" | "introduced">>;

const belongsTo = (step: Step, turn: Turn): boolean => turnKey(step) === turnKey(turn);

/** Runs of consecutive lines, as their first and last. */
function rangesOf(lines: readonly number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last[1] + 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

function rangeText([first, last]: [number, number]): string {
  return first === last ? `line ${first}` : `lines ${first}–${last}`;
}

function Citations({ of }: { of: Cited }): JSX.Element {
  const { cwe, lines, cites, unsupported } = of;
  const failed = [
    [
      rangesOf(unsupported?.lines ?? [])
        .map(rangeText)
        .join(", "),
      "not in this function",
    ],
    [unsupported?.cites.join(", "), "never looked up"],
  ].filter(([what]) => what);
  const show = (line: number): void => {
    scrollToLine(line);
    document.querySelector(".subject")?.scrollIntoView({ block: "nearest" });
  };
  return (
    <p class="citations">
      <Rating of={of} />
      {rangesOf(lines).map(([first, last]) => (
        <button key={first} type="button" class="tag highlighted" onClick={() => show(first)}>
          {rangeText([first, last])}
        </button>
      ))}
      {[...cwe, ...cites].map((id) => (
        <span key={id} class="tag">
          {id}
        </span>
      ))}
      {failed.map(([what, why]) => (
        <span key={why} class="tag unsupported">
          Unsupported, as {why}: {what}
        </span>
      ))}
    </p>
  );
}

function Fix({ of }: { of: Pick<Opinion, "fix"> | undefined }): JSX.Element | null {
  if (!of?.fix) return null;
  return (
    <div class="fix">
      <h3>Suggested fix</h3>
      <pre class="raw">{visible(of.fix)}</pre>
    </div>
  );
}

export function TurnPanel({ debate, turn }: { debate: Debate; turn: Turn }): JSX.Element {
  const { agent, opinion, failure, tools = [] } = turn;
  const references = debate.turns.find((one) => one.agent === agent && one.references)?.references ?? [];
  const where = [turnName(debate.names, turn), heardText(turn), agreementText(turn)];
  return (
    <article class="card opinion">
      <header>
        <h2>
          {agent} <small>{where.filter(Boolean).join(" · ")}</small>
        </h2>
        {opinion?.risk !== undefined && <span class="tag">{riskText(opinion)}</span>}
        {changedMind(debate.turns, turn) && <span class="tag changed">changed its mind</span>}
        <VerdictMark verdict={opinion?.verdict ?? "unknown"} label={failure && `no opinion: ${failure.reason}`} />
      </header>
      {turn.edited && <p class="notice">Edited: this opinion was put in the place of the agent's own.</p>}
      {opinion && <Citations of={opinion} />}
      <p class="prose">{opinion?.explanation ?? failure?.message}</p>
      <Fix of={opinion} />
      {turn.shed && <p class="prose">Left out to fit the context: {turn.shed.join(", ")}</p>}
      <References references={references} turn={turn} />
      {tools.length > 0 && (
        <section>
          <h3>Tool calls</h3>
          {tools.map((tool, index) => (
            <Fold key={index} title={<code>{`${tool.name} ${tool.arguments}`}</code>}>
              <Raw label="Arguments" text={tool.arguments} />
              <Raw label="Output" text={tool.output} />
            </Fold>
          ))}
        </section>
      )}
      <Steps steps={debate.steps.filter((step) => belongsTo(step, turn))} />
    </article>
  );
}

/** It also holds the steps of no turn: those that merged the report, or that an interruption cut short. */
export function DecisionPanel({ debate: { decision, turns, steps, names } }: { debate: Debate }): JSX.Element {
  return (
    <article class="card opinion">
      <header>
        <h2>
          Decision <small>{names.basis}</small>
        </h2>
        <VerdictMark verdict={decision.verdict} />
      </header>
      {names.rule && <p class="facts">{names.rule}</p>}
      <Citations of={decision} />
      <p class="prose">{decision.explanation}</p>
      <Fix of={decision} />
      {decision.dissent.length > 0 && (
        <section>
          <h3>Dissent</h3>
          {decision.dissent.map((opinion, index) => (
            <Fold
              key={index}
              title={opinion.agent}
              note={
                <>
                  {riskText(opinion)} <VerdictMark verdict={opinion.verdict} />
                </>
              }
              open
            >
              <Citations of={opinion} />
              <p class="prose">{opinion.explanation}</p>
              <Fix of={opinion} />
            </Fold>
          ))}
        </section>
      )}
      <Steps names={names} steps={steps.filter((step) => !turns.some((turn) => belongsTo(step, turn)))} />
    </article>
  );
}
