import type { JSX } from "preact";
import type { RunIndex } from "../../data.js";
import { Unreviewed } from "../notices.js";
import { count, dollars, number, visible } from "../wording.js";

/** Each model, and the roles that it spoke for. */
export function Models({ run: { roles } }: { run: RunIndex }): JSX.Element {
  return (
    <ul class="models" aria-label="Models">
      {[...new Set(roles.map(({ label }) => label))].map((model) => (
        <li key={model}>
          <code>{model}</code> as {roles.flatMap(({ name, label }) => (label === model ? [name] : [])).join(", ")}
        </li>
      ))}
    </ul>
  );
}

export function Summary({ run }: { run: RunIndex }): JSX.Element {
  const { calls, reused, inputTokens, outputTokens, cost } = run.spending;
  const contested = run.rows.filter(({ status }) => status === "contested").length;
  const facts = [
    run.diff === undefined ? run.command : `${run.command} of the changes since ${run.diff}`,
    run.failOn && `fails from ${run.failOn} severity`,
    contested > 0 && `${number(contested)} contested`,
    run.createdAt.slice(0, 10),
    run.repeats > 1 && count(run.repeats, "repeat"),
    count(calls, "call"),
    reused > 0 && `${number(reused)} reused`,
    inputTokens > 0 && `${number(inputTokens)} tokens in, ${number(outputTokens)} out`,
    cost && dollars(cost),
  ];
  return (
    <>
      <h1>{visible(run.name)}</h1>
      <p class="facts">{visible(facts.filter(Boolean).join(" · "))}</p>
      <Models run={run} />
      <Unreviewed run={run} />
    </>
  );
}
