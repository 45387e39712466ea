import { isRecord } from "../../../core/json.js";
import { count } from "../../io/terminal/text.js";
import type { Manifest } from "../../run/log/format.js";
import type { EvalSettings } from "../about.js";
import { BY_CWE } from "../judge/by-cwe.js";
import type { Score } from "../metrics/score.js";
import type { Experiment, PaperRow } from "./papers.js";

/** Roles that have no say in a verdict. */
const NON_VOTING_ROLES = ["report", "judge"];
/** Words that mark a smaller model of the same family: gpt-4o-mini is not gpt-4o. */
const SMALLER_MODEL_WORDS = ["mini", "nano", "distill"];

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
}

/** Services spell a model's name in their own ways: `microsoft/phi-4` and `phi4:14b` are both Phi-4. */
function isModel(label: string, model: string): boolean {
  const words = wordsOf(label);
  return (
    wordsOf(model).every((word) => words.includes(word)) && !SMALLER_MODEL_WORDS.some((word) => words.includes(word))
  );
}

function votingRoles({ roles }: Manifest): Manifest["roles"] {
  return roles.filter(({ name }) => !NON_VOTING_ROLES.includes(name));
}

export function usesOnly(manifest: Manifest, model: string): boolean {
  return votingRoles(manifest).every(({ label }) => isModel(label, model));
}

function settingAt({ config }: Manifest, path: string): unknown {
  return path.split(".").reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), config);
}

function modelDepartures(manifest: Manifest, { models, byModel }: PaperRow): string[] {
  const roles = votingRoles(manifest);
  const ours = [...new Set(roles.map(({ label }) => label))].join(", ");
  if (byModel) {
    const theirs = Object.keys(byModel);
    return theirs.some((model) => usesOnly(manifest, model)) ? [] : [`Models: ${ours}, not ${theirs.join(" or ")}.`];
  }
  if (!models) return [`Models: ${ours}; the paper's model for this baseline is not recorded.`];
  const changed = roles
    .filter(({ name, label }) => Object.hasOwn(models, name) && !isModel(label, models[name] as string))
    .map(({ name, label }) => `${name} is ${label}, not ${models[name]}`);
  return changed.length > 0 ? [`Models: ${changed.join("; ")}.`] : [];
}

function panelDeparture(
  manifest: Manifest,
  { models, agents = models && Object.keys(models) }: PaperRow,
): string | false {
  const names = votingRoles(manifest).map(({ name }) => name);
  if (!agents || names.toSorted().join() === agents.toSorted().join()) return false;
  return `Agents: ${names.join(", ")}, not ${agents.join(", ")}.`;
}

function retrievalDepartures(manifest: Manifest, { embedder, knowledge }: PaperRow): (string | false | undefined)[] {
  const used =
    settingAt(manifest, "retrieval.mode") === "lexical"
      ? "none"
      : String(settingAt(manifest, "embeddings.name") ?? settingAt(manifest, "embeddings.provider"));
  const bases = Object.keys(manifest.knowledge).map((base) =>
    [base, settingAt(manifest, `knowledge.${base}`) ?? []].flat().join(" "),
  );
  const { leakGuard } = manifest.settings as Partial<EvalSettings>;
  return [
    embedder && !isModel(used, embedder) && `Embedder: ${used}, not ${embedder}.`,
    knowledge && `Knowledge: ${bases.join(", ") || "none"}; the paper's is ${knowledge}.`,
    leakGuard && bases.length > 0 && "Leak guard: on; the paper has no such guard for each function.",
  ];
}

/** The rules of a debate that no paper here has. */
function ruleDepartures(manifest: Manifest): string[] {
  const rules = ["threshold", "screen", "hears", "judge", "agree", "order"].map((key) => `debate.${key}`);
  return [...rules, ...manifest.roles.map(({ name }) => `agents.${name}.votes`)].flatMap((path) => {
    const ours = settingAt(manifest, path);
    const isPapers = ours === undefined || ours === true || ours === "all" || ours === "together";
    return isPapers ? [] : [`${path}: ${JSON.stringify(ours)}; the paper has no such rule.`];
  });
}

function sampleDeparture(manifest: Manifest, score: Score, { pairs, drawnFrom }: Experiment): string | false {
  const { cwe = [] } = manifest.settings as Partial<EvalSettings>;
  const ours = `Sample: ${count(score.samples.pairs, "pair")}${cwe.length > 0 ? ` of ${cwe.join(", ")}` : ""}`;
  if (drawnFrom) return `${ours}; the paper drew its own ${pairs} from ${drawnFrom}.`;
  return score.samples.pairs !== pairs && `${ours}, not the paper's ${pairs}.`;
}

function scoringDeparture({ judge: theirs }: Experiment, ours: string | undefined): string | false {
  if (theirs === undefined) return false;
  const paper = "in the paper a model checked that each finding is the known flaw";
  if (ours === undefined) return `Scoring: by label alone; ${paper}, as score --judge does.`;
  if (ours === BY_CWE) return `Scoring: by label and CWE; ${paper}.`;
  return !isModel(ours, theirs) && `Judge: ${ours}, not ${theirs}.`;
}

/** How a run differs from the experiment whose figures stand beside it, as far as its manifest tells. */
export function departuresOf(
  manifest: Manifest,
  score: Score,
  experiment: Experiment,
  row: PaperRow,
  judge?: string,
): string[] {
  const settings = Object.entries(row.settings ?? {}).flatMap(([path, theirs]) => {
    const ours = settingAt(manifest, path) ?? theirs;
    return ours === theirs ? [] : [`${path}: ${ours}, not ${theirs}.`];
  });
  return [
    panelDeparture(manifest, row),
    ...modelDepartures(manifest, row),
    ...retrievalDepartures(manifest, row),
    ...settings,
    ...ruleDepartures(manifest),
    sampleDeparture(manifest, score, experiment),
    scoringDeparture(experiment, judge),
    score.functions.unknown > 0 &&
      !score.unknownAsBenign &&
      "Unknown functions count as wrong; most papers score them as benign.",
    "Prompts: this project's wording, not the authors'.",
  ].filter((departure) => typeof departure === "string");
}
