import type { JSX } from "preact";
import type { Reference, Turn } from "../../../../core/decision.js";
import { Diff, SignedLines } from "./code.js";
import { Fold } from "./fold.js";

/** Data in a prompt is fenced with more backticks than it holds in a row. */
const FENCED = /^(`{3,})([^\s`]*)\n([\s\S]*?)\n\1$/gm;

/** A reference is logged as the agent read it, so its parts are found by their fences. */
function ReferenceFold({ reference: { id, text }, note }: { reference: Reference; note: string }): JSX.Element {
  const blocks = Array.from(text.matchAll(FENCED), ([, , language, content = ""]) => ({ language, content }));
  const prose = blocks.find(({ language }) => language === "text")?.content;
  const [before, after] = blocks.filter(({ language }) => language !== "text");
  const isFix = before?.language === "diff";
  const precedent = text.startsWith("Precedent ") && before && (after || isFix);
  return (
    <Fold
      title={
        <span class="one-line">
          <code>{id}</code> {prose?.split("\n", 1)[0]}
        </span>
      }
      note={note}
    >
      {precedent ? (
        <>
          <p class="prose">{[text.split("\n", 1)[0], prose].filter(Boolean).join(" ")}</p>
          {after ? (
            <Diff before={before.content} after={after.content} language={before.language ?? "c"} />
          ) : (
            <SignedLines text={before.content} />
          )}
        </>
      ) : (
        <p class={before ? "raw" : "prose"}>{text.replace(FENCED, "$3")}</p>
      )}
    </Fold>
  );
}

/** What an agent looked up for its opening, which it is shown again in `turn`. */
export function References({ references, turn }: { references: readonly Reference[]; turn: Turn }): JSX.Element | null {
  if (references.length === 0) return null;
  const noteOn = (id: string): string =>
    turn.shed?.includes(id) ? "left out to fit the context" : turn.opinion?.cites.includes(id) ? "cited" : "";
  return (
    <section>
      <h3>Looked up</h3>
      {references.map((reference, index) => (
        <ReferenceFold key={index} reference={reference} note={noteOn(reference.id)} />
      ))}
    </section>
  );
}
