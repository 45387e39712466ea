import type { Voice } from "../../agents/inquiry.js";
import type { PromptSet } from "../../agents/persona.js";
import type { Json } from "../../core/json.js";
import type { Scope } from "../../core/seam.js";
import type { Item } from "./log/format.js";

/** A call that a task will make, for dry runs and budgets. */
export interface PlannedPrompt {
  /** As much of the prompt as is known beforehand. */
  readonly text: string;
  /** How many earlier replies it holds besides. */
  readonly heard: number;
}

/** What a command does for each item in place of a review. Unlike an agent, it is given the item, truth and all. */
export interface Task {
  /** The name of its role in the run. */
  readonly name: string;
  /** The entry of the config's `models` that it calls. */
  readonly model: string;
  /** What `Inquiry.prompt` gives it. They join the role's persona, and so are stored with the run. */
  readonly prompts: readonly PromptSet[];
  plan(item: Item, prompts: Readonly<Record<string, string>>): readonly PlannedPrompt[];
  /** Gives the output to log. A `CallError` makes the item `unknown`. No step may be issued once it has ended. */
  perform(item: Item, scope: Scope, voice: Voice): Promise<Json>;
}
