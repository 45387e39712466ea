import type { Usage } from "./chat.js";

/** Wrong usage, config or input file. The message is one line that names the cause and the place. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** Why a function got no verdict. It is the `basis` of an `unknown` decision. */
export const failureReasons = [
  "failed",
  "refused",
  "unreadable",
  "too-long",
  "budget",
  "pending",
  "interrupted",
  "not-run",
] as const;

/** Why a function got no verdict. */
export type FailureReason = (typeof failureReasons)[number];

/** A step that gave no answer, as it is logged and shown. */
export interface Failure {
  readonly reason: FailureReason;
  readonly message: string;
}

export interface CallErrorOptions extends ErrorOptions {
  /** The same call may succeed later: a rate limit, a server fault, a reset, a timeout. */
  readonly transient?: boolean;
  /** No later call can succeed either (a bad key, an unknown model, a spent quota), so the run stops. */
  readonly fatal?: boolean;
  /** What the service billed for this attempt, such as an empty or a refused reply. */
  readonly usage?: Usage;
  /** The model has changed its request to suit the service. The next attempt follows at once, and is no retry. */
  readonly mended?: boolean;
  /** Given how many attempts of the call have failed: the milliseconds to wait for the next, or the call's last error. */
  readonly retry?: (failures: number) => number | CallError;
}

/** A model or embedding call that gave no answer. Its message holds no secret. */
export class CallError extends Error {
  override readonly name: string = "CallError";
  readonly reason: FailureReason;
  readonly transient: boolean;
  readonly fatal: boolean;
  readonly usage: Usage | undefined;
  readonly mended: boolean;
  readonly retry: CallErrorOptions["retry"];

  constructor(reason: FailureReason, message: string, options: CallErrorOptions = {}) {
    super(message, options);
    this.reason = reason;
    this.transient = options.transient ?? false;
    this.fatal = options.fatal ?? false;
    this.usage = options.usage;
    this.mended = options.mended ?? false;
    this.retry = options.retry;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function failureOf(error: unknown): Failure {
  return { reason: error instanceof CallError ? error.reason : "failed", message: messageOf(error) };
}
