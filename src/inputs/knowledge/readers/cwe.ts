import { z } from "zod";
import { normalizeCwe } from "../../../../core/cwe.js";
import { isRecord } from "../../../../core/json.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { validate } from "../../../io/files/validate.js";
import type { Weakness } from "../weakness.js";

export const CWE_LICENCE = "MITRE's CWE Terms of Use";
const RESEARCH_VIEW = "1000";

const number = z.union([z.string(), z.number()]).transform(String);
const id = number.transform(normalizeCwe).pipe(z.string("must be a CWE's number"));
const text = z.string().trim().min(1);
const links = z.array(z.object({ CweID: id, ViewID: number.optional(), Nature: z.string().optional() })).nullish();
const weakness = z.object({ ID: id, Name: text, Description: text, RelatedWeaknesses: links });
const category = z.object({ ID: id, Name: text, Summary: text, Relationships: links });

export function isCweRecord(value: unknown): boolean {
  return isRecord(value) && "ID" in value && "Name" in value;
}

/** A weakness or category in MITRE's JSON, with a category's members. A view gives `undefined`. */
export function weaknessOf({ value, place }: PlacedRecord): { entry: Weakness; members: string[] } | undefined {
  const has = (key: string): boolean => isRecord(value) && key in value;
  if (has("Objective")) return undefined;
  const rest = { parents: [], categories: [], source: "CWE, The MITRE Corporation", licence: CWE_LICENCE };
  if (has("Summary")) {
    const { ID, Name, Summary, Relationships } = validate(category, value, place);
    const members = (Relationships ?? []).map(({ CweID }) => CweID);
    return { entry: { id: ID, name: Name, description: Summary, type: "category", ...rest }, members };
  }
  const { ID, Name, Description, RelatedWeaknesses } = validate(weakness, value, place);
  const above = (RelatedWeaknesses ?? []).filter((link) => link.Nature === "ChildOf" && link.ViewID === RESEARCH_VIEW);
  const parents = [...new Set(above.map(({ CweID }) => CweID))];
  return { entry: { id: ID, name: Name, description: Description, type: "weakness", ...rest, parents }, members: [] };
}
