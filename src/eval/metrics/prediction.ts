import type { Decision } from "../../../core/decision.js";

/** One verdict on one labelled function. */
export interface Prediction {
  /** The two halves of a pair share it. A single labelled function has it to itself. */
  readonly pair: string;
  readonly repeat: number;
  /** Whether the function is vulnerable. */
  readonly label: boolean;
  readonly verdict: Decision["verdict"];
  /** The CWE that per-CWE tables count it under. */
  readonly cwe?: string | undefined;
  /** It is `unknown` for want of the judge's ruling, and so is never scored as benign. */
  readonly unruled?: boolean;
}
