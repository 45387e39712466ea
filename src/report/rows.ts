import type { Turn } from "../../core/decision.js";
import { changesOfMind, roundsOf, turnsOfRound } from "../../core/turns.js";
import type { About } from "../eval/about.js";
import type { Ruling } from "../eval/judge/rulings.js";
import type { LoggedReview } from "../run/log/run.js";
import { type Method, type Names, namesOf } from "../run/print/names.js";
import { findingStatusOf, type ScanAbout } from "../scan/gate/finding-status.js";
import type { AlertResult } from "../scan/triage/result.js";
import type { Debate, Row } from "./data.js";
import { vulRagTitles } from "./vul-rag-titles.js";
import { failuresOf } from "./warnings.js";

const PREVIEW_LENGTH = 180;

/** A review, with what its command knew of the function. */
export interface Reviewed extends LoggedReview {
  readonly method?: Method | undefined;
  readonly scan?: ScanAbout | undefined;
  readonly alert?: AlertResult | undefined;
  readonly benchmark?: About | undefined;
  readonly ruling?: Ruling | undefined;
}

export function debateOf(review: Reviewed): Debate {
  const { subject, decision, turns, steps, method, scan, benchmark, ruling } = review;
  const titles = vulRagTitles(review);
  const { context: _, ...shown } = subject;
  return {
    subject: shown,
    decision,
    turns,
    steps: steps
      .toSorted((a, b) => a.place.round - b.place.round || a.place.step - b.place.step)
      .map((step) => {
        const { place, source, kind, request, value, failure, origin, ms, cost } = step;
        const { agent, round, sample } = place;
        const model = kind === "model" ? String(source.model) : undefined;
        return {
          agent,
          round,
          sample,
          model,
          title: titles.get(step),
          kind,
          request,
          value,
          failure,
          origin,
          ms,
          cost,
        };
      }),
    names: namesOf(review, method),
    truth: benchmark?.truth,
    ruling: ruling && { counts: ruling.counts, reason: ruling.reason, by: ruling.by },
    suppression: scan?.suppression,
  };
}

/** Most datasets give no function's name, but it is nearly always the last word before the first parameters. */
function nameIn(code: string): string | undefined {
  const head = code.slice(0, 2000).replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, " ");
  return head.match(/([A-Za-z_~][\w:~]*)\s*\(/)?.[1];
}

function verdictsByRound(turns: readonly Turn[], names: Names): Row["rounds"] {
  return roundsOf(turns).map((round) => ({
    name: names.rounds[round] as string,
    verdicts: turnsOfRound(turns, round).map(({ opinion }) => opinion?.verdict ?? "unknown"),
  }));
}

export function rowOf(review: Reviewed, at: Row["at"]): Row {
  const { subject, repeat, decision, turns, method, scan, alert, benchmark } = review;
  const { verdict, risk, severity, introduced, explanation } = decision;
  const names = namesOf(review, method);
  return {
    id: subject.id,
    repeat,
    name: subject.name ?? nameIn(subject.code) ?? subject.id,
    path: subject.path,
    startLine: subject.startLine,
    verdict,
    basis: names.basis,
    risk,
    severity,
    introduced,
    status: findingStatusOf({ ...decision, ...scan }),
    cwe: [...new Set([...(benchmark?.truth.cwe ?? []), ...decision.cwe])],
    preview: (alert?.message ?? explanation).replace(/\s+/g, " ").slice(0, PREVIEW_LENGTH),
    rounds: verdictsByRound(turns, names),
    moved: changesOfMind(turns).length > 0,
    failed: failuresOf(review).length > 0,
    edited: turns.some(({ edited }) => edited),
    alert: alert && { status: alert.status, tool: alert.tool, rule: alert.rule, line: alert.line },
    known: benchmark && {
      pair: benchmark.pair,
      label: benchmark.label,
      wrong: verdict === (benchmark.label ? "benign" : "vulnerable"),
    },
    at,
  };
}

/** A review's search index: its distinct words, in lower case. Search terms hold no spaces, so no match is lost. */
export function wordsOf({ subject, decision, turns, alert, benchmark }: Reviewed): string {
  const said = [decision, ...turns.flatMap(({ opinion }) => opinion ?? [])];
  const { cwe = [], cve, project } = benchmark?.truth ?? {};
  const texts = [
    [subject.name, subject.path, subject.code, decision.basis, benchmark?.pair, cve, project, ...cwe],
    [alert?.tool, alert?.rule, alert?.message],
    ...said.map(({ explanation, cwe, cites }) => [explanation, ...cwe, ...cites]),
  ];
  return [...new Set(texts.flat().join(" ").toLowerCase().split(/\s+/))].join(" ");
}
