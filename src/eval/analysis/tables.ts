import type { Cell, Table } from "../../io/tables/document.js";
import type { DebateAnalysis, DebateBreakdown, Scored } from "./debate.js";
import type { RightAndWrong } from "./outcomes.js";
import { sumTokens, type Tokens } from "./tokens.js";

function decisionsTable({ debate, final }: DebateAnalysis): Table {
  const paired = final.score.pairs.total > 0;
  const row = (name: string, { score: { metrics, functions }, tokens }: Scored): Cell[] => [
    name,
    paired ? metrics.pairAccuracy : metrics.accuracy,
    ...[metrics.precision, metrics.recall, metrics.f1, metrics.fpr].map(({ value }) => ({ value })),
    functions.unknown,
    tokens.replies > 0 && tokens.unmetered === tokens.replies ? null : tokens.input + tokens.output,
  ];
  const rounds = (debate?.rounds ?? []).map((scored) => {
    const name = scored.round === 0 ? "Openings" : `Round ${scored.round}`;
    return row(`${name}, deadlock: ${scored.onDeadlock}`, scored);
  });
  return {
    title: "What the debate bought",
    columns: [
      "Decided by",
      paired ? "Pair accuracy" : "Accuracy",
      "Precision",
      "Recall",
      "F1",
      "FPR",
      "Unknown",
      "Tokens",
    ],
    rows: [
      ...(debate?.openings ?? []).map((opening) => row(`${opening.agent} alone`, opening)),
      ...(debate ? [row("Opening vote", debate.vote)] : []),
      ...rounds,
      row("This run", final),
    ],
    notes: ["Unknown counts functions. Tokens are all that deciding in that way takes, cached replies included."],
  };
}

function conflictsTable({ conflicts, unopened, screened }: DebateBreakdown): Table {
  const { agreed, total, resolved, deadlocked, unknown, overturned } = conflicts;
  const row = (name: string, { rightly, wrongly }: RightAndWrong): Cell[] => [
    name,
    rightly + wrongly,
    rightly,
    wrongly,
  ];
  return {
    title: "Conflicts",
    columns: ["Outcome", "Functions", "Right", "Wrong"],
    rows: [
      ...(screened === undefined ? [] : [["Ended by the screen", screened, null, null]]),
      row("Agreed at the opening", agreed),
      row("Conflict, resolved", resolved),
      row("Conflict, deadlocked", deadlocked),
      ["Conflict, then a turn failed", unknown, null, null],
      ["An opening is missing", unopened, null, null],
    ],
    notes: [
      `Conflicts: ${total}. The verdict overturned the opening vote rightly in ${overturned.rightly} and wrongly in ${overturned.wrongly}.`,
    ],
  };
}

export function influenceTable(influence: DebateAnalysis["influence"]): Table {
  return {
    title: "Who moved toward whom",
    columns: ["Agent", "Toward", "Disagreements", "Moved, right", "Moved, wrong"],
    labels: 2,
    rows: influence.map(({ agent, toward, chances, rightly, wrongly }) => [agent, toward, chances, rightly, wrongly]),
    notes: ["A change counts toward every agent that was heard holding the new verdict."],
  };
}

function changesTables({ changes, influence }: DebateAnalysis): Table[] {
  if (changes.every(({ chances }) => chances === 0)) return [];
  return [
    {
      title: "Changes of mind",
      columns: [
        "Agent",
        "Chances",
        "To vulnerable, right",
        "To vulnerable, wrong",
        "To benign, right",
        "To benign, wrong",
      ],
      rows: changes.map(({ agent, chances, toVulnerable, toBenign }) => [
        agent,
        chances,
        ...[toVulnerable, toBenign].flatMap(({ rightly, wrongly }) => [rightly, wrongly]),
      ]),
    },
    influenceTable(influence),
  ];
}

function overlapTable({ overlap }: DebateBreakdown): Table {
  return {
    title: "Overlap of the opening findings",
    columns: ["Flagged by exactly", "Vulnerable", "Vulnerable, reported", "Benign", "Benign, reported"],
    rows: overlap.map(({ agents, vulnerable, benign }) => [
      agents.join(" + ") || "(no agent)",
      ...[vulnerable, benign].flatMap(({ opened, reported }) => [opened, reported]),
    ]),
    notes: ["Functions by their label, and those of them that the run reported as vulnerable in the end."],
  };
}

function tokensTable({ tokens, final }: DebateAnalysis): Table {
  const row = (agent: string, round: string, { replies, input, output, unmetered }: Tokens): Cell[] =>
    replies > 0 && unmetered === replies ? [agent, round, replies, null, null] : [agent, round, replies, input, output];
  const { unmetered } = final.tokens;
  return {
    title: "Tokens",
    columns: ["Agent", "Round", "Replies", "Input", "Output"],
    labels: 2,
    rows: [
      ...[...new Set(tokens.map(({ agent }) => agent))].flatMap((agent) => {
        const own = tokens.filter((cell) => cell.agent === agent);
        const rows = own.map((cell) => row(agent, String(cell.round), cell));
        return own.length > 1 ? [...rows, row(agent, "all", sumTokens(own))] : rows;
      }),
      row("(all)", "all", final.tokens),
    ],
    notes: unmetered > 0 ? [`Replies that came without usage, and are in no sum of tokens: ${unmetered}.`] : [],
  };
}

/** An analysis as tables, less those that its protocol gives no meaning. */
export function analysisTables(analysis: DebateAnalysis): Table[] {
  const { debate } = analysis;
  return [
    decisionsTable(analysis),
    ...(debate ? [conflictsTable(debate)] : []),
    ...changesTables(analysis),
    ...(debate ? [overlapTable(debate)] : []),
    tokensTable(analysis),
  ];
}
