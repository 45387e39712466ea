import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import type { ReportIndex, RunIndex } from "../data.js";
import type { FigureData } from "../figures-data.js";
import { DebateView } from "./debate/debate-view.js";
import { Header } from "./header.js";
import { OfAlerts } from "./marks.js";
import { Warnings } from "./notices.js";
import { linkTo, type Navigation, useNavigation } from "./route.js";
import { useRows } from "./run/filters.js";
import { RunView } from "./run/run-view.js";
import { useLoaded } from "./store.js";

export function Broken({ error }: { error: unknown }): JSX.Element {
  return (
    <p class="notice" role="alert">
      This part of the report can't be shown. The file may be damaged: write it again with vulmoot report. (
      {String(error)})
    </p>
  );
}

/** The charts are in the same script, but aren't set up until they are wanted. */
const loadCharts = () => import("./figures/index.js");

function Figures({ data }: { data: FigureData }): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const charts = useLoaded(data, loadCharts);
  useLayoutEffect(() => charts?.renderFigures(container.current as HTMLElement, data), [charts, data]);
  return (
    <>
      <h1 class="heading">Figures</h1>
      <div ref={container} />
    </>
  );
}

function Missing({ what }: { what: string }): JSX.Element {
  return (
    <p class="empty">
      This report has no such {what}. <a href={linkTo({ view: "list" })}>See what it holds.</a>
    </p>
  );
}

function Debates({ run, ...navigation }: Navigation & { run: RunIndex }): JSX.Element {
  const { route } = navigation;
  const listed = useRows(run, route);
  const [first] = run.rows;
  const alone = first !== undefined && route.view !== "list" && run.rows.every(({ id }) => id === first.id);
  const id =
    route.debate ??
    (alone && !(route.q ?? route.show ?? route.cwe ?? route.file ?? route.order) ? first.id : undefined);
  if (id === undefined) return <RunView run={run} rows={listed} {...navigation} />;
  const row = run.rows.find((one) => one.id === id && one.repeat === Number(route.repeat ?? 0));
  return row ? <DebateView run={run} row={row} listed={listed ?? []} {...navigation} /> : <Missing what="debate" />;
}

function View({ index, run, ...navigation }: Navigation & { index: ReportIndex; run?: RunIndex }): JSX.Element {
  const [error, retry] = useErrorBoundary((cause) => console.error(cause));
  // One damaged chunk must not hide the other debates.
  const { debate } = navigation.route;
  const failedAt = useRef(debate);
  useLayoutEffect(() => {
    if (error && failedAt.current !== debate) retry();
    failedAt.current = debate;
  });
  if (error) return <Broken error={error} />;
  if (navigation.route.view === "figures" && index.figures) return <Figures data={index.figures} />;
  return run ? <Debates run={run} {...navigation} /> : <Missing what="run" />;
}

export function App({ index }: { index: ReportIndex }): JSX.Element {
  const navigation = useNavigation();
  const { route } = navigation;
  const run = route.run === undefined ? index.runs[0] : index.runs.find(({ name }) => name === route.run);
  const figures = route.view === "figures" && index.figures !== undefined;
  const main = useRef<HTMLElement>(null);
  const place = [figures, run?.name, route.debate, route.repeat, route.page].join();
  useLayoutEffect(() => {
    // The link that was followed is gone, and the keyboard must not be left at the page's end.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  useLayoutEffect(() => {
    document.title = `${figures ? "Figures" : (run?.name ?? "Report")} · vulmoot`;
  }, [figures, run]);
  return (
    <>
      <Header index={index} run={run} route={route} figures={figures} />
      <main ref={main} tabIndex={-1}>
        <Warnings index={index} run={figures && index.runs.length > 1 ? undefined : run} />
        <OfAlerts.Provider value={run?.command === "triage"}>
          <View key={`${figures} ${run?.name}`} index={index} run={run} {...navigation} />
        </OfAlerts.Provider>
      </main>
      <footer>
        Written by vulmoot {index.version}. A verdict is the models' opinion, and{" "}
        {run?.command === "triage" ? "dismissed" : "benign"} doesn't mean safe.
      </footer>
    </>
  );
}
