import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface FoldProps {
  readonly title: ComponentChildren;
  readonly note?: ComponentChildren;
  readonly open?: boolean;
  readonly children: ComponentChildren;
}

/** A collapsible section, whose children are rendered only while it is open. */
export function Fold({ title, note, open = false, children }: FoldProps): JSX.Element {
  const [shown, show] = useState(open);
  return (
    <details class="fold" open={shown} onToggle={(event) => show(event.currentTarget.open)}>
      <summary>
        <span>{title}</span>
        {note && <small>{note}</small>}
      </summary>
      {shown && <div class="folded">{children}</div>}
    </details>
  );
}
