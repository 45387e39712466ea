import { InputError } from "../../../core/errors.js";
import { presetLayer } from "../../config/layers.js";
import { type Config, configSchema } from "../../config/schema.js";
import type { Supplied } from "../../config/setup/options.js";
import { omitsTemperature } from "../../models/chat-format.js";
import type { StudyDefinition, VariantDefinition } from "./definition.js";

/** For a model that would otherwise answer at 0, where its samples are all alike. */
const TEMPERATURE = 0.7;
const SAMPLES = [1, 3, 9];

/** The settings under which a model's samples differ: a temperature above 0, and no fixed seed. */
function samplingSettings(name: string, { models }: Config, supplied: Supplied): string[] {
  const live = supplied.models.get(name) ?? supplied.model;
  if (live?.identity.temperature === 0 || live?.identity.seed !== undefined) {
    throw new InputError(
      `The budget study needs samples that differ. Give ${live?.label} a temperature above 0 and no seed.`,
    );
  }
  if (live) return [];
  const model = models[name];
  const key = `models.${name}`;
  if (!model) return name === "default" ? [`${key}={ provider: embedded, temperature: ${TEMPERATURE} }`] : [];
  const { temperature, seed, extraBody = {} } = model;
  return [
    !temperature && !omitsTemperature(model) && `${key}.temperature=${TEMPERATURE}`,
    extraBody.temperature === 0 && `${key}.extraBody.temperature=${TEMPERATURE}`,
    seed !== undefined && `${key}.seed=null`,
    extraBody.seed !== undefined && `${key}.extraBody.seed=null`,
  ].filter((setting) => setting !== false);
}

/** The config's screen, or else that of the preset `screened`, with another agent if the panel lacks its own. */
async function screenOf({ debate }: Config, voters: readonly string[]): Promise<{ agent: string; below: number }> {
  if (debate.screen) return debate.screen;
  const { screen } = configSchema.parse((await presetLayer("screened", "study budget")).values).debate;
  const { agent, below } = screen as NonNullable<typeof screen>;
  return { agent: voters.includes(agent) ? agent : (voters[0] as string), below };
}

/** The config's debate and its cheaper forms, beside one of its agents sampled, all at one temperature. */
export async function budgetStudy(config: Config, supplied: Supplied): Promise<StudyDefinition> {
  const panel = Object.keys(config.agents);
  const voters = panel.filter((name) => config.agents[name]?.votes !== false && name !== config.debate.judge);
  if (config.protocol !== "debate" || voters.length < 2)
    throw new InputError("The budget study needs the protocol debate, with two or more agents that vote.");
  const screen = await screenOf(config, voters);
  const models = new Set(Object.values(config.agents).map(({ model = "default" }) => model));
  const sampling = [...models].flatMap((name) => samplingSettings(name, config, supplied));
  const clearing = (...keys: string[]): string[] => [...sampling, ...keys.map((key) => `debate.${key}=null`)];
  const only = (kept: readonly string[]): Record<string, null> =>
    Object.fromEntries(panel.filter((name) => !kept.includes(name)).map((name) => [name, null]));
  const vote = {
    debate: { maxRounds: 0, onDeadlock: "majority" },
    set: clearing("screen", "hears", "judge", "agree", "order"),
  };
  const sampled = (samples: number): VariantDefinition => ({
    name: samples === 1 ? "one call" : `${samples} samples`,
    baseline: true,
    agents: { ...only([]), [screen.agent]: { samples, votes: true } },
    ...vote,
  });
  return [
    ...SAMPLES.map(sampled),
    { name: "vote", agents: only(voters), ...vote },
    { name: "second thoughts", set: [...clearing("screen", "order"), "debate.hears=none"] },
    { name: "debate", set: clearing("screen") },
    { name: "screened debate", debate: { screen }, set: sampling },
  ];
}
