import { z } from "zod";
import { checkCitations } from "../../agents/opinion.js";
import { riskSchema, severities, type Turn } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import { turnKey } from "../../core/place.js";
import { endLineOf } from "../../core/subject.js";
import { readYamlFile } from "../io/files/structured.js";
import { validate } from "../io/files/validate.js";
import type { EditedTurn } from "./log/format.js";
import type { StoredRun } from "./log/run.js";

const editSchema = z.strictObject({
  /** The function's name or id. A run of one function needs none. */
  function: z.string().optional(),
  repeat: z.int().nonnegative().default(0),
  agent: z.string(),
  /** 0, the opening, unless set. */
  round: z.int().nonnegative().default(0),
  /** 1 for the agent's second turn in that round, and so on. */
  sample: z.int().nonnegative().default(0),
  explanation: z.string().trim().min(1),
  verdict: z.enum(["vulnerable", "benign"]),
  risk: riskSchema.optional(),
  severity: z.enum(severities).optional(),
  fix: z.string().optional(),
  introduced: z.boolean().optional(),
  cwe: z.array(z.string()).optional(),
  lines: z.array(z.int()).optional(),
  cites: z.array(z.string()).optional(),
});

/** A turn of a stored debate, and the whole opinion that replaces it: nothing of the old one is kept. */
export type OpinionEdit = z.input<typeof editSchema>;

function functionOf({ folder, log }: StoredRun, wanted: string | undefined, origin: string): string {
  const ids = [...log.ids()].filter((id) => [undefined, id, log.item(id).subject.name].includes(wanted));
  if (ids.length === 1) return ids[0] as string;
  if (ids.length === 0) throw new InputError(`${origin}: no function of ${folder} has the name or id "${wanted}".`);
  const some = `${ids.slice(0, 5).join(", ")}${ids.length > 5 ? ", ..." : ""}`;
  throw new InputError(`${origin}: it could mean ${ids.length} functions. Set function to one id: ${some}`);
}

/** The turn of `parent` that an edit, or the YAML or JSON file of one, names, with the new opinion in it. */
export async function editedTurn(parent: StoredRun, edit: OpinionEdit | string): Promise<EditedTurn> {
  const origin = typeof edit === "string" ? edit : "edit";
  const given = validate(editSchema, typeof edit === "string" ? await readYamlFile(edit) : edit, origin);
  const { agent, round, repeat } = given;
  const id = functionOf(parent, given.function, origin);
  const { turns } = parent.log.history(id, repeat);
  const old = turns.find((turn) => turnKey(turn) === turnKey(given));
  if (!old) {
    const taken = turns.map((turn) => `${turn.agent} in round ${turn.round}`).join(", ") || "none";
    throw new InputError(`${origin}: ${id} has no such turn of ${agent} in round ${round}. Its turns: ${taken}.`);
  }
  // The graph reads such a reply by keys of its own, which an opinion doesn't have.
  if (old.answer !== undefined || (old.failure && parent.manifest.config?.protocol !== "debate"))
    throw new InputError(`${origin}: ${agent} gave no plain opinion in round ${round}, so there is none to replace.`);
  const { subject } = parent.log.item(id);
  const retrieved = turns.flatMap(({ references = [] }) => references.map((reference) => reference.id));
  const opinion = checkCitations(given, subject, retrieved);
  const [[line], [cite]] = [opinion.unsupported.lines, opinion.unsupported.cites];
  if (line !== undefined)
    throw new InputError(`${origin}: line ${line} is not in ${id} (${subject.startLine} to ${endLineOf(subject)}).`);
  if (cite !== undefined) throw new InputError(`${origin}: no agent looked up "${cite}" for ${id}.`);
  const { failure: _failure, model: _model, ...kept } = old;
  return { subject: id, repeat, turn: { ...kept, opinion, edited: true } satisfies Turn };
}

/** A fork keeps its parent's edits, but for one that `edit` replaces. */
export function withEdit(inherited: readonly EditedTurn[] = [], edit?: EditedTurn): EditedTurn[] | undefined {
  const keyOf = ({ subject, repeat, turn }: EditedTurn): string => `${turnKey(turn)} ${repeat} ${subject}`;
  const edits = new Map([...inherited, ...(edit ? [edit] : [])].map((one) => [keyOf(one), one]));
  return edits.size > 0 ? [...edits.values()] : undefined;
}
