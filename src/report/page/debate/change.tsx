import type { JSX } from "preact";
import type { Change, ChangedDefinition } from "../../../../core/question.js";
import { visible } from "../wording.js";
import { SignedLines } from "./code.js";
import { Fold } from "./fold.js";

/** With more definitions than this, each starts closed. */
const MOST_OPEN = 2;

function Definition({ of, open }: { of: ChangedDefinition; open: boolean }): JSX.Element {
  const { name, path, startLine, through, diff } = of;
  const place = startLine === undefined ? `removed from ${path}` : `${path}:${startLine}`;
  return (
    <Fold
      title={<code>{visible(name)}</code>}
      note={visible(through === undefined ? place : `${place}, through ${through}`)}
      open={open}
    >
      {diff === undefined ? (
        <p class="facts">The edit was too long to show to the agents.</p>
      ) : (
        <SignedLines text={diff} />
      )}
    </Fold>
  );
}

/** What the agents were shown of a change, beside the function as it is now. */
export function ChangeCard({ change: { isNew, diff, definitions } }: { change: Change }): JSX.Element {
  return (
    <section class="card question" aria-label="The change">
      <div>
        <h2>
          The change <small>as the agents saw it</small>
        </h2>
        {diff ? (
          <SignedLines text={diff} />
        ) : (
          <p class="facts">{isNew ? "It added all of this function." : "It left this function's text as it was."}</p>
        )}
      </div>
      {definitions.length > 0 && (
        <div>
          <h2>Changed definitions that it depends on</h2>
          {definitions.map((definition, index) => (
            <Definition key={index} of={definition} open={definitions.length <= MOST_OPEN} />
          ))}
        </div>
      )}
    </section>
  );
}
