import { digest, type JsonObject } from "../../core/json.js";
import type { Context, Neighbour } from "../../core/subject.js";
import { nearestContext } from "../inputs/context/nearest.js";
import type { LabelledFunction, Sample } from "../inputs/datasets/sample.js";
import type { Item } from "../run/log/format.js";
import type { About } from "./about.js";
import { fingerprintOf } from "./leak-guard.js";

function contextOf({ code, surroundings }: LabelledFunction, fingerprints: readonly string[]): Context | undefined {
  if (!surroundings) return undefined;
  // A record may list the function itself among its neighbours, and in either half's version.
  const named = (names: readonly string[]): Neighbour[] =>
    surroundings.bodies.filter((body) => names.includes(body.name) && !fingerprints.includes(fingerprintOf(body.code)));
  const context = nearestContext(code, { callers: named(surroundings.callers), callees: named(surroundings.callees) });
  return context.callers.length + context.callees.length > 0 ? context : undefined;
}

/** One item for each half. The label and all that could reveal it go into `about`, which no agent sees. */
export function itemsOf({ id: pair, truth, functions }: Sample): Item[] {
  const fingerprints = functions.map(({ code, language }) => fingerprintOf(code, language));
  return functions.map((half, index) => {
    const { code, language, name, vulnerable, surroundings } = half;
    const otherHalf = functions[1 - index]?.code;
    const about: About = { pair, label: vulnerable, truth, fingerprints, otherHalf, surroundings };
    return {
      subject: {
        id: digest([pair, index]).slice(0, 16),
        code,
        language,
        startLine: 1,
        // A name that the code doesn't hold is the dataset's own, and could be a label.
        name: name && code.includes(name) ? name : undefined,
        context: contextOf(half, fingerprints),
      },
      about: about as unknown as JsonObject,
    };
  });
}
