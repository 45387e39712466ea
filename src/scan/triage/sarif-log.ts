// The parts of SARIF 2.1.0 that a triage reads. Any other key may hold anything, and `null` counts as absent.
import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import { checkNesting } from "../../io/files/limits.js";
import { readTextFile } from "../../io/files/read.js";
import { parseJson } from "../../io/files/structured.js";
import { validate } from "../../io/files/validate.js";

/** The limit on all the SARIF files of a triage together, since its run stores them whole. */
const MOST_BYTES = 128 * 1024 * 1024;

/** From the least to the most severe. */
export const levels = ["none", "note", "warning", "error"] as const;

/** How severe a tool says that an alert is. */
export type Level = (typeof levels)[number];

const text = z.string().nullish();
const whole = z.int().nullish();
const level = z.enum(levels).nullish();
const listOf = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).nullish();

const message = z.object({ text, markdown: text, id: text, arguments: listOf(z.string()) });
const messages = z.record(z.string(), message).nullish();
const artifactLocation = z.object({ uri: text, uriBaseId: text, index: whole });
const region = z.object({
  ...{ startLine: whole, endLine: whole, startColumn: whole, charOffset: whole, byteOffset: whole },
  snippet: z.object({ text }).nullish(),
});
const location = z.object({
  physicalLocation: z.object({ artifactLocation: artifactLocation.nullish(), region: region.nullish() }).nullish(),
  message: message.nullish(),
});
const flowLocation = z.object({ index: whole, location: location.nullish() });

const rule = z.object({
  id: z.string(),
  name: text,
  shortDescription: message.nullish(),
  fullDescription: message.nullish(),
  messageStrings: messages,
  defaultConfiguration: z.object({ level }).nullish(),
});
const component = z.object({ name: z.string(), guid: text, rules: listOf(rule), globalMessageStrings: messages });

const result = z.object({
  ruleId: text,
  ruleIndex: whole,
  rule: z
    .object({ id: text, index: whole, toolComponent: z.object({ name: text, guid: text, index: whole }).nullish() })
    .nullish(),
  kind: z.enum(["fail", "open", "review", "pass", "notApplicable", "informational"]).nullish(),
  baselineState: text,
  level,
  message,
  analysisTarget: artifactLocation.nullish(),
  locations: listOf(location),
  relatedLocations: listOf(location),
  codeFlows: listOf(z.object({ threadFlows: z.array(z.object({ locations: z.array(flowLocation) })) })),
  suppressions: listOf(z.object({ status: text, properties: z.object({ vulmoot: z.unknown().optional() }).nullish() })),
  properties: z.object({}).nullish(),
});

const run = z.object({
  tool: z.object({ driver: component, extensions: listOf(component) }),
  invocations: listOf(z.object({ executionSuccessful: z.boolean().nullish() })),
  originalUriBaseIds: z.record(z.string(), artifactLocation).nullish(),
  artifacts: listOf(z.object({ location: artifactLocation.nullish() })),
  threadFlowLocations: listOf(flowLocation),
  externalPropertyFileReferences: z
    .object({ results: z.array(z.unknown()).max(0, "results in other files are not read").nullish() })
    .nullish(),
  results: listOf(result),
});

const logSchema = z.object({ runs: z.array(run) });

export type SarifRun = z.infer<typeof run>;
export type SarifResult = z.infer<typeof result>;
export type SarifRule = z.infer<typeof rule>;
export type SarifComponent = z.infer<typeof component>;
export type SarifMessage = z.infer<typeof message>;
export type SarifLocation = z.infer<typeof location>;
export type SarifRegion = z.infer<typeof region>;
export type ArtifactLocation = z.infer<typeof artifactLocation>;

/** A SARIF file as it was read. */
export type SarifInput = { readonly path: string; readonly text: string };

export async function readInputs(paths: readonly string[]): Promise<SarifInput[]> {
  if (paths.length === 0) throw new InputError("Name a SARIF file to triage.");
  const inputs: SarifInput[] = [];
  let bytes = 0;
  for (const path of new Set(paths)) {
    bytes += existsSync(path) ? statSync(path).size : 0;
    if (bytes > MOST_BYTES) throw new InputError(`${path}: a triage takes at most ${MOST_BYTES} bytes of SARIF.`);
    inputs.push({ path, text: await readTextFile(path) });
  }
  return inputs;
}

/** The runs of a file, checked. */
export function runsOf({ path, text }: SarifInput): SarifRun[] {
  if (text.trim() === "") throw new InputError(`${path}: it is empty.`);
  const log = parseJson(text, path);
  checkNesting(log, path);
  const version = isRecord(log) ? log.version : undefined;
  if (version !== "2.1.0") {
    const found = typeof version === "string" ? `the version ${JSON.stringify(version.slice(0, 40))}` : "no version";
    throw new InputError(`${path}: it is not SARIF 2.1.0: it has ${found}.`);
  }
  return validate(logSchema, log, path).runs;
}
