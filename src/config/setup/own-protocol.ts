import { createSpeaker } from "../../../agents/speaker.js";
import { InputError, messageOf } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import { storedModuleName } from "../paths.js";
import type { Components } from "./components.js";
import { importFunction } from "./own-module.js";

/** The graph that a user's module makes of the config's agents. Loading the config has checked that it is trusted. */
export async function ownGraph<Runnable>(
  components: Components,
): Promise<{ graph: Runnable; readsOption: (key: string) => boolean }> {
  const path = components.config.protocol;
  const stored = storedModuleName(path);
  if (stored !== undefined) {
    throw new InputError(
      `protocol: the run used the module ${stored}, and a run holds no code. Pass --config with the config that names it.`,
    );
  }
  const { exported, storedName, text } = await importFunction(path, "protocol");
  components.config.protocol = storedName;
  const agents = Object.fromEntries((await components.agents()).map((role) => [role.name, createSpeaker(role)]));
  // A missing agent is reported while the graph is built, before any call is paid for.
  const checked = new Proxy(agents, {
    get(_, name) {
      if (typeof name !== "string" || name in agents) return Reflect.get(agents, name);
      throw new InputError(`agents has no ${name}, only ${Object.keys(agents).join(", ")}.`);
    },
  });
  const read = new Set<PropertyKey>();
  const options = new Proxy(structuredClone(components.config.options ?? {}), {
    get(target, key) {
      read.add(key);
      return Reflect.get(target, key);
    },
  });
  let graph: unknown;
  try {
    const made = await exported(checked, options);
    graph = isRecord(made) && typeof made.compile === "function" ? made.compile() : made;
  } catch (cause) {
    throw new InputError(`protocol: ${path} could not build its graph: ${messageOf(cause).split("\n")[0]}`, { cause });
  }
  if (!isRecord(graph) || typeof graph.invoke !== "function") {
    throw new InputError(`protocol: the default export of ${path} must return a graph.`);
  }
  // A node may read an option only when it runs, so a key that the module names counts too.
  const words = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  const isNamed = (key: string): boolean => key.split("-").every((word) => words.has(word));
  return { graph: graph as Runnable, readsOption: (key) => read.has(key) || isNamed(key) };
}
