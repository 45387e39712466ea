import type { Callbacks } from "@langchain/core/callbacks/manager";
import { createAgent } from "../../../agents/agent.js";
import { asksForRisk } from "../../../agents/opinion.js";
import { createReporter } from "../../../agents/reporter.js";
import { createSpeaker } from "../../../agents/speaker.js";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import type { NodeConfig } from "../../../core/seam.js";
import type { CodeInput } from "../../../core/subject.js";
import { hears } from "../../../graphs/debate-rules.js";
import { type Panel, seatPanel } from "../../../graphs/panel.js";
import { validate } from "../../io/files/validate.js";
import { type Config, protocolNames, SUPPLIED_FUNCTION, storedRoleSchema } from "../schema.js";
import type { ConfigVariant } from "../variant.js";
import type { Components, Role } from "./components.js";
import { ownGraph } from "./own-protocol.js";
import { ProtocolRoles } from "./protocol-roles.js";
import type { StrategyCall } from "./strategies.js";

/** A compiled LangGraph graph that takes `{ code }` and ends with a `decision`. */
export interface ReviewRunnable {
  invoke(
    input: CodeInput,
    config: { configurable: NonNullable<NodeConfig["configurable"]>; callbacks?: Callbacks },
  ): Promise<unknown>;
}

/** A call that a review may make, for dry runs and budgets. */
export interface PlannedCall extends StrategyCall {
  readonly role: Role;
  /** How many earlier replies its prompt holds. */
  readonly heard: number;
}

export interface Protocol {
  readonly graph: ReviewRunnable;
  /** Absent for a user's own graph, or a strategy of theirs that doesn't say how many calls it makes. */
  readonly calls?: readonly PlannedCall[] | undefined;
  /** The graph is a user's, so its benign verdicts are checked. */
  readonly isOwn?: boolean;
}

export interface Purpose {
  /** Whether a finding's explanations may be merged by one more call. */
  readonly reports: boolean;
  /** The reporter's settings in a stored run, which keep its prompts as they were. */
  readonly stored?: Config["agents"] | undefined;
  /** What a study changes in this run. */
  readonly variant?: ConfigVariant | undefined;
}

/** What it takes an agent to reach its opening opinion: its strategy's calls, then its own unless that has answered. */
function openingCalls(role: Role): PlannedCall[] {
  const { calls = [], opens } = role.plan;
  const own = opens === "always" ? [] : [{ certain: opens === "never" }];
  return [...calls, ...own].map((call) => ({ ...call, role, heard: 0 }));
}

/** The calls of a debate, less its report. */
function debateCalls(panel: Panel<Role>, maxRounds: number): PlannedCall[] {
  const { speakers, voters, judge, screen, agree = voters.length } = panel;
  const openings = speakers
    .flatMap(openingCalls)
    .map((call) => (screen && call.role.name !== screen.agent ? { ...call, certain: false } : call));
  // One of two verdicts always has half of the votes.
  if (agree <= Math.ceil(voters.length / 2)) return openings;
  const peers = ({ name }: Role): number => speakers.filter((other) => hears(panel, name, other.name)).length;
  const rounds = Array.from({ length: maxRounds }, (_, index) =>
    speakers.map((role) => ({ role, heard: index + 1 + peers(role) })),
  );
  const ruling = judge
    ? [
        ...(judge.plan.calls ?? []).map((call) => ({ ...call, role: judge, heard: 0 })),
        { role: judge, heard: speakers.length * (maxRounds + 1) },
      ]
    : [];
  return [...openings, ...[...rounds.flat(), ...ruling].map((call) => ({ ...call, certain: false }))];
}

/** A threshold or a screen that gets no risk would be paid for and decide nothing. */
function checkRisksAsked({ speakers, voters, threshold, screen }: Panel<Role>): void {
  const needs = (role: Role): boolean =>
    role.name === screen?.agent || (threshold !== undefined && voters.includes(role));
  const silent = speakers.find((role) => needs(role) && !asksForRisk(role.persona));
  if (!silent) return;
  throw new InputError(
    `agents.${silent.name}.persona: debate.${silent.name === screen?.agent ? "screen" : "threshold"} needs its risk, but its format asks for no "risk".`,
  );
}

async function debate(components: Components, { reports, stored }: Purpose): Promise<Protocol> {
  const { createDebateGraph } = await import("../../../graphs/debate.js");
  const { report, onDeadlock: rule, ...rules } = components.config.debate;
  const onDeadlock = rule === SUPPLIED_FUNCTION ? components.onDeadlock : rule;
  if (!onDeadlock) {
    throw new InputError("debate.onDeadlock: the rule was a function. Pass it again from code, in debate.onDeadlock.");
  }
  const panel = await components.agents();
  const seated = seatPanel(panel, rules);
  checkRisksAsked(seated);
  // A user who gave every agent a model of its own didn't ask for the embedded one.
  const hasDefault = components.hasModel("default") || panel.some(({ modelName }) => modelName === "default");
  const settings = validate(storedRoleSchema, stored?.report ?? {}, "run.json: extraRoles.report");
  const writer =
    reports && report && hasDefault && panel.length > 1 ? await components.role("report", settings) : undefined;
  const reporter = writer && createReporter(writer);
  const calls = [
    ...debateCalls(seated, rules.maxRounds),
    ...(writer ? [{ role: writer, certain: false, heard: panel.length }] : []),
  ];
  return {
    graph: createDebateGraph({ agents: panel.map(createAgent), ...rules, onDeadlock, reporter }).compile(),
    calls: panel.every(({ plan }) => plan.calls) ? calls : undefined,
  };
}

async function mavul(components: Components): Promise<Protocol> {
  const { createMavulGraph } = await import("../../../graphs/mavul.js");
  const { maxRounds } = components.config.mavul;
  const roles = await ProtocolRoles.of(components, ["analyst", "architect"]);
  const analyst = await roles.agent("analyst");
  const architect = roles.has("architect") ? await roles.speaker("architect") : undefined;
  const exchanges = architect
    ? Array.from({ length: maxRounds - 1 }, (_, round) => [
        { role: architect, certain: round === 0, heard: 2 * round + 1 },
        { role: analyst, certain: false, heard: 2 * round + 2 },
      ])
    : [];
  const speakers = { analyst: createAgent(analyst), architect: architect && createSpeaker(architect) };
  return {
    graph: createMavulGraph({ ...speakers, maxRounds }).compile(),
    calls: analyst.plan.calls && [...openingCalls(analyst), ...exchanges.flat()],
  };
}

async function gptlens(components: Components): Promise<Protocol> {
  const { createGptLensGraph } = await import("../../../graphs/gptlens.js");
  const roles = await ProtocolRoles.of(components);
  const critic = await roles.speaker("critic");
  const others = roles.roles.filter((role) => role !== critic);
  const auditors = await Promise.all(others.map(({ name }) => roles.speaker(name, "auditor")));
  return {
    graph: createGptLensGraph({ auditors: auditors.map(createSpeaker), critic: createSpeaker(critic) }).compile(),
    calls: [...auditors.flatMap(openingCalls), { role: critic, certain: false, heard: auditors.length }],
  };
}

async function vultrial(components: Components): Promise<Protocol> {
  const { createVulTrialGraph } = await import("../../../graphs/vultrial.js");
  const { maxRounds } = components.config.vultrial;
  const roles = await ProtocolRoles.of(components, ["researcher", "author", "moderator", "board"]);
  const researcher = await roles.speaker("researcher");
  const author = await roles.speaker("author");
  const moderator = await roles.speaker("moderator");
  const board = await roles.speaker("board");
  const hearing = Array.from({ length: maxRounds }, () => [researcher, author, moderator]).flat();
  return {
    graph: createVulTrialGraph({
      researcher: createSpeaker(researcher),
      author: createSpeaker(author),
      moderator: createSpeaker(moderator),
      board: createSpeaker(board),
      maxRounds,
    }).compile(),
    calls: [...hearing, board].map((role, heard) => ({ role, certain: heard < 3 || role === board, heard })),
  };
}

const PROTOCOLS: Record<
  (typeof protocolNames)[number],
  (components: Components, purpose: Purpose) => Promise<Protocol>
> = {
  debate,
  mavul,
  gptlens,
  vultrial,
};

/** Variants that differ in a key which nothing reads would give equal rows, and that would pass for a finding. */
function checkVariedKeys(
  variant: ConfigVariant | undefined,
  protocol: string,
  reads: (section: string, key: string) => boolean,
): void {
  for (const { values } of variant?.layers ?? []) {
    for (const section of [...protocolNames, "options"]) {
      const unread = Object.keys(isRecord(values[section]) ? values[section] : {}).find((key) => !reads(section, key));
      if (unread === undefined) continue;
      throw new InputError(
        `${variant?.origin} varies ${section}.${unread}, which the protocol ${protocol} never reads. A built-in protocol reads the keys under its name, and a module those that it takes from options.`,
      );
    }
  }
}

/** The graph of the config's protocol. LangGraph is loaded only here, as commands that run no graph don't need it. */
export async function buildProtocol(components: Components, purpose: Purpose): Promise<Protocol> {
  const name = protocolNames.find((name) => name === components.config.protocol);
  if (name) {
    checkVariedKeys(purpose.variant, name, (section) => section === name);
    return PROTOCOLS[name](components, purpose);
  }
  const path = components.config.protocol;
  const { graph, readsOption } = await ownGraph<ReviewRunnable>(components);
  checkVariedKeys(purpose.variant, path, (section, key) => section === "options" && readsOption(key));
  return { graph, isOwn: true };
}
