import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { fork, loadRun, scan } from "../../src/index.js";
import { quiet } from "../eval/benchmarks.js";
import { fn } from "../scan/support.js";
import { startBrowser } from "../support/browser.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { budgetStudy, changeRun, mavulRun, ruledRun, triageRun, twiceAskedRun, vulRagRun } from "./kinds-of-run.js";
import { eventually, expectInert, openPage, text, texts, unfoldAll } from "./pages.js";
import { contentOf, pageFor, scanRun } from "./runs.js";

const HOSTILE = "</script><img src=x onerror=alert(1)><a href=javascript:alert(2)>a</a>";
const WARNINGS = '[aria-label="Warnings"]';

let browser: Browser;
beforeAll(async () => {
  browser = await startBrowser();
});
afterAll(() => browser.close());

/** At a phone's width, where a part is most likely to be cut off. */
async function open(...runs: string[]): Promise<Page> {
  return openPage(browser, await pageFor(...runs), { viewport: { width: 390, height: 800 } });
}

async function expectWhole(page: Page): Promise<void> {
  await unfoldAll(page);
  await expectInert(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
}

async function rewritten(run: string, file: string, change: (text: string) => string): Promise<string> {
  writeFileSync(join(run, file), change(readFileSync(join(run, file), "utf8")));
  return run;
}

async function servedRun(options: object, baseUrl = "http://127.0.0.1:1/v1"): Promise<string> {
  const out = join(folderWith(), "served");
  const models = { default: { provider: "openai-compatible" as const, name: "served", baseUrl } };
  await scan([folderWith({ "a.c": fn("a") + fn("b") })], { ...quiet, preset: "basic", models, ...options, out });
  return out;
}

it.each([
  ["budget", () => scanRun(undefined, undefined, { maxCalls: 2 }), /4 debates of 4.*--max-calls 2/s],
  ["Ctrl-C", () => scanRun(undefined, undefined, { signal: AbortSignal.abort() }), /of 4.*was interrupted/s],
  ["batch", () => servedRun({ batch: true }), /2 debates of 2.*Waiting for a batch/s],
  [
    "kill",
    async () =>
      rewritten(await ruledRun({}), "events.jsonl", (log) => log.slice(0, log.lastIndexOf('{"type":"decision"'))),
    /1 debate of 2.*was killed/s,
  ],
])("says first that a run is unfinished, and why: %s", async (_, make, why) => {
  const page = await open(await make());
  await text(page, "main").toMatch(/^This run is unfinished/);
  await text(page, WARNINGS).toMatch(why);
  await text(page, WARNINGS).not.toContain("failed");
  await page.locator(".row").first().click();
  await page.locator(".opinion").waitFor();
  await text(page, WARNINGS).toMatch(why);
});

it("gives the kind of a failure, and nothing that the service said", async () => {
  const secret = "account 4711 is over its quota";
  const run = await scanRun({ "a.c": fn("a") + fn("b") + fn("c") }, ({ subject }) =>
    subject.endsWith("a") ? new Error(secret) : subject.endsWith("b") ? "Hard to say." : "benign",
  );
  const page = await open(run);
  await text(page, "main").toMatch(/^This run had failed calls/);
  await text(page, WARNINGS).toContain("1 debate, left with no verdict: A request failed.");
  await text(page, WARNINGS).toContain("1 debate, left with no verdict: A reply held no readable answer.");
  await page.getByRole("button", { name: "Failed calls" }).click();
  await texts(page, ".row b").toEqual(["a", "b"]);
  expect(readFileSync(join(run, "events.jsonl"), "utf8")).toContain(secret);
  expect(JSON.stringify(contentOf(await pageFor(run)))).not.toContain(secret);
});

it("calls a run unfinished that stopped on a bad key", async () => {
  const service = await startService(() => ({ status: 401, body: { error: { message: "No such key." } } }));
  onTestFinished(() => service.close());
  const page = await open(await servedRun({ concurrency: 1 }, service.url));
  await text(page, WARNINGS).toMatch(/unfinished.*stopped on a failure.*had failed calls/s);
});

it("warns of a model that nobody named and of an edit, also from another run's page", async () => {
  const whole = await ruledRun({ maxRounds: 0 });
  const edit = { function: "plain", agent: "inductive", verdict: "vulnerable" as const, explanation: HOSTILE };
  const edited = await fork(whole, { ...quiet, edit, out: join(folderWith(), "edited") });
  const unnamed = await rewritten(await ruledRun({}), "run.json", (json) => {
    const manifest = JSON.parse(json);
    return JSON.stringify({ ...manifest, roles: manifest.roles.map((role: object) => ({ ...role, named: false })) });
  });
  await text(await open(whole), WARNINGS).toBe("");
  const page = await open(unnamed, edited.folder);
  await text(page, WARNINGS).toMatch(/^No model was named, so this run clears no code/);
  await page.locator(WARNINGS).getByRole("link", { name: "edited" }).click();
  await text(page, WARNINGS).toMatch(/^This run was edited/);
  await page.getByRole("button", { name: "Edited" }).click();
  await page.locator(".row").click();
  await page.getByRole("button", { name: "inductive, Opening: vulnerable, edited" }).click();
  await texts(page, ".cell .changed").toEqual(["edited"]);
  await text(page, ".opinion").toMatch(/Edited: this opinion/);
  await text(page, ".opinion > .prose").toBe(HOSTILE);
  await expectWhole(page);
});

it("names MAVUL's steps in its paper's terms", async () => {
  const page = await open(await mavulRun());
  await texts(page, ".grid thead th").toEqual(["Reasoning and acting", "Self-reflection 1"]);
  await texts(page, ".grid tbody th").toEqual(["analyst prediction", "architect feedback"]);
  await texts(page, "td .cell small").toEqual(["disagrees", "agrees"]);
  await text(page, ".cell.decision").toContain("agreement after 1 self-reflection");
  await page
    .getByRole("button", { name: /^architect/ })
    .first()
    .click();
  await text(page, ".opinion h2").toContain("Feedback · heard analyst · disagrees");
  await text(page, "main").not.toMatch(/round|opening/i);
  await expectWhole(page);
});

it("names Vul-RAG's steps in its paper's terms, each with its item and answer", async () => {
  const run = await vulRagRun();
  const [review] = (await loadRun(run)).reviews();
  const [second, first] = review?.turns[0]?.references?.map(({ id }) => id) ?? [];
  const page = await open(run);
  await texts(page, ".grid thead th").toEqual(["Knowledge-augmented detection"]);
  await texts(page, ".opinion section:last-child summary > span").toEqual([
    "Semantic query generation: abstract purpose",
    "Semantic query generation: detailed behavior",
    "Candidate knowledge retrieval and re-ranking",
    `Vulnerability cause of ${first}: no answer`,
    `Vulnerability cause of ${first}: absent`,
    `Vulnerability cause of ${second}: present`,
    `Fixing solution of ${second}: absent`,
  ]);
  await text(page, ".cell.decision").not.toContain("consensus");
  await expectWhole(page);
});

it("shows each turn of an agent that speaks twice in a round", async () => {
  const page = await open(await twiceAskedRun());
  await texts(page, "td .excerpt").toEqual(["At first sight.", "On a second look."]);
  await texts(page, ".cell .changed").toEqual(["changed its mind"]);
  await page.locator("td .cell").last().click();
  await page.reload();
  await text(page, ".opinion > .prose").toBe("On a second look.");
  await texts(page, ".opinion section:last-child summary > span").toEqual(["Prompt and raw reply"]);
  await page.locator("td .cell").first().click();
  await text(page, ".opinion > .prose").toBe("At first sight.");
  await expectWhole(page);
});

it("shows a screen, a judge, risks and who heard whom", async () => {
  const debate = { screen: { agent: "abductive", below: 20 }, judge: "judge", maxRounds: 1 };
  const page = await open(await ruledRun({ ...debate, hears: { deductive: ["inductive"] } }, { judge: {} }));
  await texts(page, ".outcome small").toEqual(["screened, risk 5", "judge after 1 round, risk 55"]);
  await page.getByLabel("Order").selectOption("risk");
  await texts(page, ".row b").toEqual(["split", "plain"]);
  await page.locator(".row").first().click();
  await texts(page, ".grid thead th").toEqual(["Opening", "Round 1"]);
  await text(page, '[aria-label^="deductive, Round 1"] small').toBe("risk 5 · heard inductive");
  await text(page, '[aria-label^="abductive, Round 1"] small').toBe("risk 80 · heard no other agent");
  await page.getByRole("button", { name: /^judge, Ruling/ }).click();
  await text(page, ".opinion h2").toMatch(/heard \w+, \w+, and \w+/);
  await page.locator(".cell.decision").click();
  await text(page, ".opinion").toContain("judge heard the whole debate and decided");
  await expectWhole(page);
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByRole("heading", { name: "plain" }).waitFor();
  await page.locator(".cell.decision").click();
  await text(page, ".opinion").toContain("abductive opened alone and said benign with a risk under 20");
});

it.each([
  [{ agree: 2 }, /majority, risk 55.*Enough votes agreed/s],
  [{ threshold: 60, maxRounds: 0 }, /risk 55.*benign.*at a threshold of 60/s],
])("explains the decision of %j", async (debate, words) => {
  const page = await open(await ruledRun(debate));
  await page.getByRole("link", { name: /split/ }).click();
  await page.locator(".cell.decision").click();
  await text(page, ".opinion").toMatch(words);
});

it("shows a change as the agents saw it, with its notes, and a finding's severity and fix", async () => {
  const page = await open(await changeRun(HOSTILE));
  await text(page, "details.notice").toContain("function gone was removed");
  await texts(page, ".row .tag").toEqual([
    ...["high severity", "introduced by the change"],
    ...["low severity", "older than the change", "passed as old"],
  ]);
  await page.getByRole("button", { name: "Introduced" }).click();
  await page.locator(".row").click();
  await texts(page, ".question :is(.removed, .added) code").toEqual([
    expect.stringContaining(HOSTILE),
    "#define LIMIT 8",
    "#define LIMIT 80",
  ]);
  await text(page, ".question summary").toContain("macro LIMIT");
  await texts(page, ".asked code").toEqual(["  return table[n % LIMIT];"]);
  await page.locator(".cell.decision").click();
  await text(page, ".opinion").toContain("introduced by the change");
  await text(page, ".fix pre").toBe(HOSTILE);
  await expectWhole(page);
});

it("shows each alert's claim and code flow, and whether it stands", async () => {
  const page = await open(await triageRun(HOSTILE));
  await texts(page, ".outcome .verdict").toEqual(["confirmed", "dismissed", "still open"]);
  await texts(page, ".groups button").toEqual(expect.arrayContaining(["All4", "Unknown1"]));
  await text(page, "details.notice").toMatch(/1 alert got no review.*gone\.c:1/s);
  await text(page, "main").not.toMatch(/vulnerable|benign/i);
  await expectWhole(page);
  await page.getByRole("button", { name: "Still open" }).click();
  await page.locator(".row").click();
  await text(page, ".standing").toContain("The alert stands");
  await text(page, ".cell.decision").toContain("claim false");
  await page.goBack();
  await page.getByRole("button", { name: "All" }).click();
  await page.getByLabel("Search").fill("bounds");
  await texts(page, ".row b").toEqual(["put"]);
  await page.locator(".row").click();
  await text(page, ".claim").toBe(`at is not checked. ${HOSTILE}`);
  await text(page, ".question").toContain(`Rule bounds ${HOSTILE}`);
  await texts(page, ".places pre").toEqual(["void put(int at)", "table[at] = 1;"]);
  await texts(page, ".asked code").toEqual(["  table[at] = 1;"]);
  await texts(page, "td .verdict").toEqual(["claim true", "claim true", "claim true"]);
  await expectWhole(page);
});

it("gives a budget study's verdict, table and figure, whose keys differ", async () => {
  const page = await open(await budgetStudy());
  await page.getByRole("link", { name: "Figures" }).click();
  const figure = "[data-figure=budget]";
  await text(page, `${figure} .figure-finding >> nth=0`).toMatch(/^Better than the baseline.*beyond chance: vote/);
  await text(page, figure).toContain("vote against 3 samples: a gain beyond chance");
  await eventually(() => page.locator(`${figure} tbody tr:visible`).count()).toBe(7);
  const keys = page.locator(`${figure} [data-part=legend] [aria-label=dot]`);
  await eventually(() => keys.count()).toBe(2);
  const looks = await keys.evaluateAll((all) => all.map((key) => [key.getAttribute("fill"), key.firstChild?.nodeName]));
  for (const index of [0, 1]) expect(looks[0]?.[index]).not.toBe(looks[1]?.[index]);
  await expectWhole(page);
});

it("gives no verdict on an unfinished study", async () => {
  const page = await open(await budgetStudy({ maxCalls: 20 }));
  await page.getByRole("link", { name: "Figures" }).click();
  await text(page, WARNINGS).toMatch(/Unfinished: 3 samples.*Its budget stopped it/s);
  await texts(page, ".figure-finding").toEqual(["The study is unfinished, so it has no verdict yet."]);
});
