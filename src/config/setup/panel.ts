import { createSpeaker, type Speaker } from "../../../agents/speaker.js";
import type { ChatModel } from "../../../core/chat.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { loadConfig } from "../load.js";
import { Components } from "./components.js";
import { type ConfigOptions, splitOptions } from "./options.js";

const panels = new WeakMap<ChatModel, Components>();

/** What `createPanel` made this model for. A run learns by it who speaks in a user's graph. */
export function panelOf(model: ChatModel): Components | undefined {
  return panels.get(model);
}

/**
 * The agents of a preset or config: by default, ReasonVul's three. It checks the config and the knowledge files, but
 * reads no key and loads no model until an agent speaks.
 */
export async function createPanel(options: ConfigOptions = {}): Promise<Speaker[]> {
  const { sources, supplied } = await splitOptions(options);
  const components = new Components(await loadConfig(sources), supplied, {
    notify: options.notify ?? notifyOnStandardError(),
  });
  const roles = await components.agents();
  await components.check();
  for (const { model } of roles) panels.set(model, components);
  return roles.map(createSpeaker);
}
