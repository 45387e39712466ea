import type { Notify } from "../../core/notices.js";
import { publicDecision, withPublicFailure } from "../../core/public-failure.js";
import { aboutOf } from "../eval/about.js";
import { rulingsOf } from "../eval/judge/rulings.js";
import { alertPlaceText } from "../io/wording.js";
import type { StoredRun } from "../run/log/run.js";
import type { Method } from "../run/print/names.js";
import { noteText } from "../scan/change/notes.js";
import type { ScanAbout } from "../scan/gate/finding-status.js";
import type { ScanDetails } from "../scan/result.js";
import { detailsOf, triageResultOf } from "../scan/triage/result.js";
import type { Row, RunIndex } from "./data.js";
import { dataElement } from "./html.js";
import { debateOf, type Reviewed, rowOf, wordsOf } from "./rows.js";
import type { NamedRun } from "./sources.js";
import { WarningTally } from "./warnings.js";

/** Characters of JSON in a chunk: enough to share the prompts' constant text, and few enough to unpack at a click. */
const CHUNK_LENGTH = 3_000_000;

/** Gathers values into numbered chunks, each a JSON array. */
class Chunks {
  readonly numbers: number[] = [];
  #open: string[] = [];
  #length = 0;

  constructor(private readonly nextNumber: () => number) {}

  /** Gives where the value will be, and yields its chunk if that is then full. */
  *add(value: unknown): Generator<string, Row["at"]> {
    if (this.#open.length === 0) this.numbers.push(this.nextNumber());
    const json = JSON.stringify(value);
    const position = this.#open.push(json) - 1;
    this.#length += json.length;
    if (this.#length >= CHUNK_LENGTH) yield* this.flush();
    return [this.numbers.at(-1) as number, position];
  }

  *flush(): Generator<string> {
    if (this.#open.length > 0) yield dataElement(`chunk-${this.numbers.at(-1)}`, `[${this.#open.join(",")}]`);
    this.#open = [];
    this.#length = 0;
  }
}

function skippedIn(run: StoredRun): RunIndex["skipped"] {
  if (run.manifest.command === "triage")
    return detailsOf(run).skipped.map(({ path, line, tool, rule, message, reason }) => ({
      path: alertPlaceText({ path, line }),
      text: `${reason}. ${tool} ${rule}: ${message}`,
    }));
  const { skipped = [] } = run.manifest.details as ScanDetails;
  return skipped.map(({ path, reason }) => ({ path, text: reason }));
}

/** Yields the elements that hold a run's debates, with one chunk in memory at a time, and gives its index. */
export function* runData(
  { name, run }: NamedRun,
  nextNumber: () => number,
  notify: Notify,
): Generator<string, RunIndex> {
  const { command, createdAt, roles, repeats, config, details } = run.manifest;
  const rulings = command === "eval" ? rulingsOf(run, notify) : undefined;
  const alerts = new Map((command === "triage" ? triageResultOf(run).results : []).map((one) => [one.id, one]));
  const [debates, words] = [new Chunks(nextNumber), new Chunks(nextNumber)];
  const rows: Row[] = [];
  const tally = new WarningTally(run);
  for (const review of run.reviews()) {
    tally.add(review);
    const reviewed: Reviewed = {
      ...review,
      decision: publicDecision(review.decision),
      turns: review.turns.map(withPublicFailure),
      steps: review.steps.map(withPublicFailure),
      method: config as Method | undefined,
      scan: command === "scan" ? (review.about as ScanAbout | undefined) : undefined,
      alert: alerts.get(review.subject.id),
      benchmark: command === "eval" ? aboutOf(review) : undefined,
      ruling: rulings?.get(review.subject.id, review.repeat),
    };
    rows.push(rowOf(reviewed, yield* debates.add(debateOf(reviewed))));
    yield* words.add(wordsOf(reviewed));
  }
  yield* debates.flush();
  yield* words.flush();
  const { notes = [], failOn, diff } = details as ScanDetails;
  return {
    name,
    command,
    createdAt,
    roles: roles.map(({ name, label }) => ({ name, label })),
    repeats,
    spending: run.spending(),
    warnings: tally.warnings(),
    skipped: skippedIn(run),
    notes: notes.map((note) => ({ path: note.path, text: noteText(note) })),
    failOn,
    diff,
    rows,
    words: words.numbers,
  };
}
