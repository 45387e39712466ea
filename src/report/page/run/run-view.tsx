import type { JSX } from "preact";
import type { Row, RunIndex } from "../../data.js";
import { DebateSummary, Outcome, Shape, Tags } from "../marks.js";
import { debateRoute, linkTo, type Navigation, type Route } from "../route.js";
import { count, number, placeText, visible } from "../wording.js";
import { ALL, groupsOf, sizeOf } from "./filters.js";
import { Summary } from "./summary.js";

const PAGE_SIZE = 50;

function Groups({ run, route, amend }: Navigation & { run: RunIndex }): JSX.Element {
  return (
    <fieldset class="groups" aria-label="Show">
      {groupsOf(run).map((group) => {
        const { key, title, look, always } = group;
        const size = sizeOf(group, run);
        if (size === 0 && key !== route.show && !always?.(run)) return null;
        return (
          <button
            key={key}
            type="button"
            aria-pressed={key === (route.show ?? "")}
            onClick={() => amend({ show: key })}
          >
            <span>
              {look && <Shape verdict={look} />}
              {title}
            </span>
            <b>{number(size)}</b>
            <i style={{ width: `${(100 * size) / (sizeOf(ALL, run) || 1)}%` }} class={look} />
          </button>
        );
      })}
    </fieldset>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly values: readonly string[];
  readonly value: string | undefined;
  readonly choose: (value: string) => void;
}

function Choice({ label, values, value = "", choose }: ChoiceProps): JSX.Element | null {
  const options = [...new Set([...values, value])]
    .filter(Boolean)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  if (options.length === 0) return null;
  return (
    <select aria-label={label} value={value} onChange={(event) => choose(event.currentTarget.value)}>
      <option value="">Any {label}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {visible(option)}
        </option>
      ))}
    </select>
  );
}

function RowLink({ row, route }: { row: Row; route: Route }): JSX.Element {
  const truth = row.known && `truly ${row.known.label ? "vulnerable" : "benign"}`;
  return (
    <a class="row" href={linkTo(debateRoute(route, row))}>
      <span class="outcome">
        <Outcome row={row} />
        <small>{row.basis}</small>
      </span>
      <span class="what">
        <span class="line-up">
          <b>{visible(row.name)}</b>
          {row.alert && <span class="tag">{visible(`${row.alert.tool} ${row.alert.rule}`)}</span>}
          <Tags row={row} />
          <small>{[placeText(row), truth].filter(Boolean).join(" · ")}</small>
        </span>
        <span class="preview">{visible(row.preview)}</span>
      </span>
      <small class="weaknesses">{row.cwe.slice(0, 3).join(", ") + (row.cwe.length > 3 ? ", …" : "")}</small>
      <DebateSummary rounds={row.rounds} />
    </a>
  );
}

export function RunView({
  run,
  rows,
  route,
  amend,
}: Navigation & { run: RunIndex; rows?: readonly Row[] }): JSX.Element {
  const filter = (changes: Route): void => amend({ ...changes, view: "list", page: undefined });
  const pages = Math.ceil((rows?.length ?? 0) / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(route.page)) || 1));
  const turnTo = (to: number): string | undefined =>
    to >= 1 && to <= pages ? linkTo({ ...route, page: String(to) }) : undefined;
  return (
    <>
      <Summary run={run} />
      <Groups run={run} route={route} amend={filter} />
      <div class="filters">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search names, code and opinions"
          value={route.q ?? ""}
          onInput={(event) => filter({ q: event.currentTarget.value })}
        />
        <Choice
          label="CWE"
          values={run.rows.flatMap(({ cwe }) => cwe)}
          value={route.cwe}
          choose={(cwe) => filter({ cwe })}
        />
        <Choice
          label="file"
          values={run.rows.flatMap(({ path }) => path ?? [])}
          value={route.file}
          choose={(file) => filter({ file })}
        />
        {run.rows.some(({ risk }) => risk !== undefined) && (
          <select
            aria-label="Order"
            value={route.order ?? ""}
            onChange={(event) => filter({ order: event.currentTarget.value })}
          >
            <option value="">In the run's order</option>
            <option value="risk">Highest risk first</option>
          </select>
        )}
        <output>{rows ? count(rows.length, "debate") : "Searching…"}</output>
      </div>
      {rows?.length === 0 && (
        <p class="empty">{run.rows.length > 0 ? "No debate matches." : "This run reviewed no function."}</p>
      )}
      <ol class="rows card" aria-label="Debates">
        {rows?.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((row) => (
          <li key={row.at.join()}>
            <RowLink row={row} route={route} />
          </li>
        ))}
      </ol>
      {pages > 1 && (
        <nav class="pager" aria-label="Pages">
          <a class="button" href={turnTo(page - 1)}>
            Previous page
          </a>
          {page} of {number(pages)}
          <a class="button" href={turnTo(page + 1)}>
            Next page
          </a>
        </nav>
      )}
    </>
  );
}
