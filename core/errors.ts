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
  /** How long the service asked all of its callers to wait. */
  readonly retryAfterMs?: number;
}

/** A model or embedding call that gave no answer. Its message holds no secret. */
export class CallError extends Error {
  override readonly name: string = "CallError";
  readonly reason: FailureReason;
  readonly transient: boolean;
  readonly fatal: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(reason: FailureReason, message: string, options: CallErrorOptions = {}) {
    super(message, options);
    this.reason = reason;
    this.transient = options.transient ?? false;
    this.fatal = options.fatal ?? false;
    this.retryAfterMs = options.retryAfterMs;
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
