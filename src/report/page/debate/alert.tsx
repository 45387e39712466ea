import type { JSX } from "preact";
import type { Alert, AlertStep } from "../../../../core/question.js";
import type { Row } from "../../data.js";
import { ALERT_STATUSES, count, number, visible } from "../wording.js";
import { Fold } from "./fold.js";

function Places({ title, steps, open }: { title: string; steps: readonly AlertStep[]; open: boolean }): JSX.Element {
  return (
    <Fold title={title} note={count(steps.length, "place")} open={open}>
      <ol class="places">
        {steps.map(({ path, line, message = "", code }, index) => (
          <li key={index}>
            {visible(message)} <small>{visible([path, line].filter(Boolean).join(":"))}</small>
            {code && <pre class="raw">{visible(code.trim())}</pre>}
          </li>
        ))}
      </ol>
    </Fold>
  );
}

/** Another tool's claim as the agents were shown it, and what became of it. */
export function AlertCard({ alert, row }: { alert: Alert; row: Row }): JSX.Element {
  const { tool, rule, description, message, line, flows, related, omitted } = alert;
  return (
    <section class="card question" aria-label="The alert">
      <div>
        <h2>
          The claim of {visible(tool)} <small>{line === undefined ? "about the whole file" : `at line ${line}`}</small>
        </h2>
        <p class="prose claim">{visible(message)}</p>
        <p class="facts">
          Rule <code>{visible(rule)}</code>
          {description && `: ${visible(description)}`}
        </p>
        {row.alert && <p class="prose standing">{ALERT_STATUSES[row.alert.status].meaning}</p>}
      </div>
      {flows.length + related.length > 0 && (
        <div>
          {flows.map((steps, index) => (
            <Places
              key={index}
              title={flows.length > 1 ? `Code flow ${index + 1}` : "Code flow"}
              steps={steps}
              open={index === 0}
            />
          ))}
          {related.length > 0 && <Places title="Related places" steps={related} open={flows.length === 0} />}
          {omitted ? <p class="facts">Places left out for lack of room: {number(omitted)}.</p> : null}
        </div>
      )}
    </section>
  );
}
