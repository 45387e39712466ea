import type { Agent } from "../agents/agent.js";
import { riskSchema } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import { isRecord } from "../core/json.js";

/** Departures from the paper's debate. They can be mixed, and each is off unless set. */
export interface DebateRules {
  /** The final risk decides, in place of agreement and `onDeadlock`: vulnerable from this value up. */
  readonly threshold?: number | undefined;
  /** This agent opens first. If it says benign with a risk under `below`, no other agent is asked. */
  readonly screen?: { readonly agent: string; readonly below: number } | undefined;
  /** Whose opinions an agent gets in a round: `all` unless set. An agent that a map leaves out hears nobody. */
  readonly hears?: "all" | "none" | Readonly<Record<string, readonly string[]>> | undefined;
  /** This agent takes no part in the rounds. On a deadlock it hears the whole debate, and decides. */
  readonly judge?: string | undefined;
  /** How many agreeing votes end the debate: more than half of them, and all unless set. */
  readonly agree?: number | undefined;
  /** After the openings, whether agents speak `together`, as they do unless set, or one after another. */
  readonly order?: "together" | "in-turn" | undefined;
}

/** What the rules need to know of an agent. */
export type Seat = Pick<Agent, "name" | "votes">;

/** A debate's agents by their part in it, and its checked rules. */
export interface Panel<Member extends Seat = Agent> extends Omit<DebateRules, "judge"> {
  /** All but the judge. */
  readonly speakers: readonly Member[];
  readonly voters: readonly Member[];
  readonly judge: Member | undefined;
}

/** The name of an agent's seat, from 1. The first keeps the plain name, so its calls are those of the plain agent. */
export function seatName(name: string, seat: number): string {
  return seat === 1 ? name : `${name}#${seat}`;
}

/** Whether `name` stands for that seat: it is the seat's own, or that of the agent whose sample the seat is. */
export function isSeatOf(seat: string, name: string): boolean {
  return seat === name || seat.replace(/#\d+$/, "") === name;
}

function check(holds: boolean, key: string, must: string, value: unknown): void {
  if (!holds) throw new InputError(`debate.${key} must be ${must}, not ${JSON.stringify(value)}.`);
}

function checkName(key: string, name: unknown, among: readonly Seat[]): void {
  const names = among.map((agent) => agent.name);
  check(names.includes(name as string), key, `one of the agents ${names.join(", ")}`, name);
}

function checkHears(hears: unknown, speakers: readonly Seat[]): void {
  if (hears === "all" || hears === "none") return;
  check(isRecord(hears) && !Array.isArray(hears), "hears", "all, none, or a map of who hears whom", hears);
  for (const [hearer, heard] of Object.entries(hears as object)) {
    checkName("hears: each key", hearer, speakers);
    check(Array.isArray(heard), `hears.${hearer}`, "a list of names", heard);
    for (const name of heard) checkName(`hears.${hearer}: each name`, name, speakers);
  }
}

/** Gives each agent its part, and refuses rules that this panel can't follow. */
export function seatPanel<Member extends Seat>(agents: readonly Member[], rules: DebateRules): Panel<Member> {
  const { threshold, screen, hears = "all", agree, order = "together" } = rules;
  if (rules.judge !== undefined) checkName("judge", rules.judge, agents);
  const judge = agents.find(({ name }) => name === rules.judge);
  const speakers = agents.filter((agent) => agent !== judge);
  const voters = speakers.filter(({ votes }) => votes !== false);
  if (judge && speakers.some(({ name }) => isSeatOf(name, judge.name))) {
    throw new InputError(`agents.${judge.name}.samples: a judge has one seat. Remove that key.`);
  }
  if (voters.length === 0) {
    throw new InputError("A debate needs an agent that votes: one that is not the judge, and has no votes: false.");
  }
  const checkRisk = (key: string, risk: unknown): void =>
    check(riskSchema.safeParse(risk).success, key, "a risk from 0 to 100", risk);
  if (threshold !== undefined) checkRisk("threshold", threshold);
  if (screen !== undefined) {
    checkName("screen.agent", screen?.agent, speakers);
    checkRisk("screen.below", screen.below);
  }
  checkHears(hears, speakers);
  if (agree !== undefined) {
    const [least, most] = [Math.floor(voters.length / 2) + 1, voters.length];
    const must = `more than half of the votes, a whole number from ${least} to ${most}`;
    check(Number.isInteger(agree) && agree >= least && agree <= most, "agree", must, agree);
  }
  check(order === "together" || order === "in-turn", "order", "together or in-turn", order);
  return { speakers, voters, judge, threshold, screen, hears, agree, order };
}
