import { CallError, InputError } from "../../../core/errors.js";

/** The result of trying one part of the config. */
export interface Diagnosis {
  readonly status: "ok" | "warning" | "broken" | "unused";
  /** What was seen, and what to mend. */
  readonly messages: readonly string[];
}

export interface Check extends Diagnosis {
  /** Where it is set, such as `models.default`. */
  readonly key: string;
}

/** Runs one check. A failure is returned, not thrown, so that the other checks still run. */
export async function check(key: string, examine: () => Promise<Diagnosis>): Promise<Check> {
  try {
    return { key, ...(await examine()) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof CallError)) throw error;
    return { key, status: "broken", messages: [error.message] };
  }
}

/** Someone is waiting for the diagnosis, so a service gets only one more try. */
export function withOneRetry<Settings extends { readonly retries?: number | undefined }>(settings: Settings): Settings {
  return { ...settings, retries: Math.min(settings.retries ?? 1, 1) };
}
