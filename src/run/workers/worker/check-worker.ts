import { z } from "zod";
import { InputError } from "../../../../core/errors.js";
import { isRecord, parseObject } from "../../../../core/json.js";
import type { Notify } from "../../../../core/notices.js";
import type { LoadedConfig } from "../../../config/load.js";
import { isPath } from "../../../config/paths.js";
import { configSchema, storedRoleSchema, storedSourceSchema } from "../../../config/schema.js";
import type { ConfigOptions, FoundConfig } from "../../../config/setup/options.js";
import { validate } from "../../../io/files/validate.js";
import { packageVersion } from "../../../io/version.js";
import type { KindOf, RunKind } from "../../kind.js";
import { describeRun, mismatches } from "../../manifest.js";
import { type PreparedRun, prepareRun } from "../../prepare.js";
import { Budget } from "../../seam/budget.js";
import type { Answers } from "../../seam/cache.js";
import { EmbeddingBill } from "../../seam/embedding-bill.js";
import { Stopper } from "../../seam/stopper.js";
import { type Announcement, announcementSchema } from "../messages.js";

const THE_RUN = "the run";
const MOST_REASONS = 3;

/** The keys that a run may set. None of them can name an address, a key, a module or a path. */
const runKeysSchema = configSchema.omit({ models: true, embeddings: true, knowledge: true }).extend({
  protocol: storedSourceSchema,
  guidance: z.strictObject({ text: z.string() }).optional(),
  agents: z.record(configSchema.shape.agents.unwrap().keyType, storedRoleSchema),
});

/** A run stores a module's digest, not its path. The worker loads the copy that its own config names, to compare them. */
function ownCopy(stored: string, own: string | undefined): string {
  return stored.startsWith("module:") && isPath(own) ? own : stored;
}

/** The run's personas, rules of debate and prices, with the worker's own models, knowledge and modules. */
function servedConfig(own: LoadedConfig, { manifest, embeddingPrice }: Announcement): LoadedConfig {
  const { config, roles } = manifest;
  const { agents, ...keys } = validate(runKeysSchema, config, THE_RUN);
  const { models, embeddings, knowledge } = own.config;
  const modelOf = (name: string): (typeof models)[string] =>
    (Object.hasOwn(models, name) ? models[name] : models.default) ?? { provider: "embedded" };
  keys.protocol = ownCopy(keys.protocol, own.config.protocol);
  for (const [name, agent] of Object.entries(agents))
    agent.strategy &&= ownCopy(agent.strategy, own.config.agents[name]?.strategy);
  const served = Object.fromEntries(roles.map(({ model, price }) => [model, { ...modelOf(model), price }]));
  return {
    ...own,
    config: { ...keys, agents, models: served, embeddings: { ...embeddings, price: embeddingPrice }, knowledge },
    originOf: (...path) => (path[0] === "agents" ? THE_RUN : own.originOf(...path)),
  };
}

/** A difference from the run. Unlike other reasons to refuse, it names no address or path, so the coordinator is told. */
export class Mismatch extends InputError {}

export interface AcceptedRun extends Announcement {
  readonly kind: RunKind;
  readonly prepared: PreparedRun;
  readonly embeddings: EmbeddingBill;
  readonly answers: Answers | undefined;
}

/**
 * Prepares this worker for an announced run, which may be a stranger's. Throws the reason if the worker would not send
 * exactly the requests that the run would.
 */
export async function checkWorker(
  text: string,
  options: ConfigOptions & FoundConfig,
  { notify, cache, kindOf }: { readonly kindOf: KindOf; readonly notify: Notify; readonly cache: Answers | undefined },
): Promise<AcceptedRun> {
  const given = parseObject(text);
  const version = isRecord(given?.manifest) ? given.manifest.version : undefined;
  if (typeof version === "string" && version !== packageVersion()) {
    throw new Mismatch(`the run is made by vulmoot ${version}, and the worker has ${packageVersion()}.`);
  }
  const announcement = validate(announcementSchema, given, THE_RUN);
  const { manifest } = announcement;
  const answers = announcement.cache ? cache : undefined;
  const kind = await kindOf(manifest);
  const embeddings = new EmbeddingBill(new Budget({}), new Stopper());
  const prepared = await prepareRun(options, {
    kind,
    notify,
    cache: answers,
    embeddings,
    earlier: { manifest, layer: undefined, use: "serve" },
    adapt: (own) => servedConfig(own, announcement),
  });
  await prepared.components?.check();
  const { command, repeats, inputs, settings, details } = manifest;
  const reasons = await mismatches(
    manifest,
    await describeRun({ command, repeats, inputs, settings, details }, prepared.components),
  );
  const more = reasons.length > MOST_REASONS ? `; and ${reasons.length - MOST_REASONS} more` : "";
  if (reasons.length > 0) throw new Mismatch(`${reasons.slice(0, MOST_REASONS).join("; ")}${more}.`);
  return { ...announcement, kind, prepared, embeddings, answers };
}
