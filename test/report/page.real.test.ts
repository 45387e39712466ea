import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { END, START, StateGraph } from "@langchain/langgraph";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { evaluate, loadRun, ReviewState, score } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { fileWith, jsonLines, quiet } from "../eval/benchmarks.js";
import { startBrowser, visit } from "../support/browser.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { eventually, expectInert, openPage, text, texts, unfoldAll } from "./pages.js";
import { evalRun, pageFor, scanRun } from "./runs.js";

let browser: Browser;
let scanned: string;
let scanPage: string;

beforeAll(async () => {
  [browser, scanned] = await Promise.all([startBrowser(), scanRun()]);
  scanPage = await pageFor(scanned);
});
afterAll(() => browser.close());

const open = (file: string, options?: Parameters<typeof visit>[2]) => openPage(browser, file, options);

it("steps through a debate by mouse and keyboard, lighting the cited lines", async () => {
  const page = await open(scanPage);
  await page.getByRole("link", { name: /copy/ }).click();
  await texts(page, ".cited code").toEqual(["  char buffer[8];", "  strcpy(buffer, name);"]);
  await texts(page, ".unsupported").toEqual(["Unsupported, as not in this function: line 99"]);
  await texts(page, ".subject .token-keyword").toContain("char");

  await page.getByRole("button", { name: "inductive, Opening: benign" }).click();
  await texts(page, ".cited code").toEqual(["void copy(char *name)"]);
  await page.keyboard.press("ArrowRight");
  await text(page, ".opinion").toMatch(/changed its mind[\s\S]*Unbounded, says inductive in round 1/);
  expect(await page.locator(":focus").getAttribute("aria-label")).toBe(
    "inductive, Round 1: vulnerable, changed its mind",
  );
  expect(await page.locator(".cell .changed").count()).toBe(1);
  await page.keyboard.press("ArrowDown");
  await text(page, ".opinion").toContain("says abductive in round 1");
  await page.getByRole("button", { name: "Next round" }).click();
  await text(page, ".opinion h2").toContain("consensus after 1 round");
  await page.keyboard.press("ArrowLeft");
  await text(page, ".opinion").toContain("says abductive in round 1");
});

it("shows the precedent as a diff, and on request the exact prompt and raw reply", async () => {
  const [review] = (await loadRun(scanned)).reviews();
  const step = review?.steps.find(
    ({ kind, place }) => kind === "model" && place.agent === "inductive" && place.round === 0,
  );
  const { request, value } = step as unknown as {
    request: { messages: { content: string }[] };
    value: { text: string };
  };
  const hash = `#${new URLSearchParams({ debate: review?.subject.id as string, round: "0", agent: "inductive" })}`;
  const page = await open(scanPage, { hash });
  await text(page, ".opinion").toContain("Callers are careful.");
  expect(await page.locator("pre").count()).toBe(0);
  await unfoldAll(page);
  await texts(page, "pre").toEqual(
    expect.arrayContaining([...request.messages.map(({ content }) => content), value.text]),
  );
  expect(await page.locator(".opinion .diff .added").count()).toBeGreaterThan(0);
});

it("filters and searches, and gives each debate a link of its own", async () => {
  const page = await open(scanPage);
  const shown = {
    Vulnerable: ["copy"],
    Benign: ["split", "fine"],
    Contested: ["split"],
    Unknown: ["lost"],
    All: ["copy", "split", "fine", "lost"],
  };
  for (const [name, rows] of Object.entries(shown)) {
    await page.getByRole("button", { name: new RegExp(`^${name}`) }).click();
    await texts(page, ".row b").toEqual(rows);
  }
  await page.getByLabel("CWE").selectOption("CWE-787");
  await texts(page, ".row b").toEqual(["copy"]);
  await page.getByLabel("CWE").selectOption("");
  await page.getByLabel("Search").fill("STRCPY careful");
  await texts(page, ".row b").toEqual(["copy"]);
  await page.getByLabel("file").selectOption({ index: 2 });
  await text(page, ".empty").toBe("No debate matches.");
  await page.getByLabel("Search").fill("");
  await texts(page, ".row b").toEqual(["split", "fine", "lost"]);

  await page.locator(".row").first().click();
  await page.getByRole("button", { name: /^abductive, Round 2/ }).click();
  const linked = await open(scanPage, { hash: new URL(page.url()).hash });
  await text(linked, "h1").toBe("split");
  await text(linked, ".opinion").toContain("abductive finds it vulnerable in round 2.");
  await page.goBack();
  await texts(page, ".row b").toEqual(["split", "fine", "lost"]);
  await text(await open(scanPage, { hash: "#debate=none" }), ".empty").toContain("no such debate");
});

it("shows a pair's halves together, with the patch, the truth and the judge's ruling", async () => {
  const run = await evalRun(26, { preset: "basic" });
  const judge = await startService(() => JSON.stringify({ reason: "It names another bug.", sameFlaw: false }));
  onTestFinished(() => judge.close());
  await score(run, { ...quiet, judgeModel: "openai-compatible:judge", judgeBaseUrl: judge.url });
  const page = await open(await pageFor(run, scanned));
  await page.getByRole("link", { name: "Next page" }).click();
  await eventually(() => page.locator(".row").count()).toBe(2);
  await page.getByRole("button", { name: "Wrong" }).click();
  await texts(page, ".row b").toEqual(["get0"]);
  await page.locator(".row").click();
  await texts(page, ".half").toEqual([
    expect.stringMatching(/^Vulnerable half.*right.*It names another bug/),
    expect.stringMatching(/^Fixed half.*wrong/),
  ]);
  await texts(page, ".pair :is(.removed, .added) code").toEqual([
    "  return table[i] + HALF_ONE;",
    "  return table[i & 7] + HALF_TWO;",
  ]);
  await text(page, ".pair").toContain("The known flaw: CWE-787");
  await page.getByRole("link", { name: /^Vulnerable half/ }).click();
  await text(page, ".subject").toContain("HALF_ONE");
  await page.getByRole("link", { name: "Figures" }).click();
  await page.locator("main svg").first().waitFor();
  await page.getByRole("link", { name: "Debates" }).click();
  await page.getByLabel("Run", { exact: true }).selectOption("scanned");
  await texts(page, ".row b").toContain("copy");
});

it("opens a run of one function on its debate, with its tool calls", async () => {
  const files = { "a.c": "void inner(char *b)\n{\n  gets(b);\n}\nvoid outer(void)\n{\n  inner(0);\n}\n" };
  const called = new Set<string>();
  const run = await scanRun(
    files,
    ({ agent }) =>
      agent === "abductive" && called.size < called.add(agent).size
        ? { tool: "get_callers", arguments: { name: "inner" } }
        : "benign",
    { function: "inner", agents: { abductive: { tools: true } } },
  );
  const page = await open(await pageFor(run));
  await page.getByRole("button", { name: /^abductive, Opening/ }).click();
  await page.locator("summary", { hasText: "get_callers" }).click();
  await texts(page, "pre").toEqual(['{"name":"inner"}', expect.stringContaining("outer")]);
});

it("shows a graph of the user's own that has no turns", async () => {
  const decision = {
    verdict: "vulnerable",
    basis: "my-rule",
    rounds: 0,
    explanation: "By my rule.",
    cwe: [],
    lines: [],
    cites: [],
    dissent: [],
  };
  const graph = new StateGraph(ReviewState)
    .addNode("decide", () => ({ decision }) as never)
    .addEdge(START, "decide")
    .addEdge("decide", END)
    .compile();
  const out = join(folderWith(), "own");
  await evaluate(fileWith("one.jsonl", jsonLines([{ code: "int f(void) { return 0; }", label: 0 }])), {
    ...quiet,
    graph,
    out,
  });
  await text(await open(await pageFor(out)), ".opinion").toMatch(/my-rule[\s\S]*By my rule/);
});

it("keeps markup and links in code, names and replies inert", async () => {
  const image = "<img src=x onerror=alert(1)>";
  const markup = `</script><script>alert(2)</script>${image}<a href="javascript:alert(3)">a</a> [b](javascript:alert(4)) <!--`;
  const code = `void f(void)\n{\n  /* ${markup} \u202e */\n}\n`;
  const reply = { explanation: markup, verdict: "vulnerable", cwe: [markup], cites: [markup] };
  const scan = await scanRun({ [`${image}.c`]: code, "javascript:alert(5).c": code }, () => reply);
  const out = join(folderWith(), image);
  const pair = { id: markup, cve: markup, description: markup, vulnerable: code, fixed: `${code}// ${markup}` };
  await evaluate(fileWith("pairs.jsonl", jsonLines([pair])), { ...quiet, model: new ScriptedModel(() => reply), out });
  const file = await pageFor(scan, out);
  for (const run of ["scanned", image]) {
    const page = await open(file, { hash: `#${new URLSearchParams({ run })}` });
    await text(page, ".rows").toContain(image);
    await expectInert(page);
    await page.locator(".row").first().click();
    await text(page, ".opinion > .prose").toBe(markup);
    await text(page, ".subject").toContain(`${markup} \\u202e`);
    await unfoldAll(page);
    await expectInert(page);
    await page.getByRole("link", { name: "Figures" }).click();
    await text(page, "main").toContain(image);
    await expectInert(page);
  }
});

it("has a policy that refuses a request and any other script", async () => {
  const { page, problems } = await visit(browser, scanPage);
  onTestFinished(() => page.close());
  await page.locator(".row").first().waitFor();
  expect(await page.evaluate('fetch("data:,x").then(() => "fetched", () => "refused")')).toBe("refused");
  await page.evaluate(
    'document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }))',
  );
  expect(await page.evaluate("window.ran")).toBeUndefined();
  await eventually(async () => problems.join()).toMatch(/default-src 'none'[\s\S]*script-src/);
});

it("says so when a debate is damaged, and goes on working", async () => {
  const file = await pageFor(scanned);
  writeFileSync(file, readFileSync(file, "utf8").replace('id="chunk-0">H4sI', 'id="chunk-0">AAAA'));
  const { page } = await visit(browser, file);
  onTestFinished(() => page.close());
  await page.locator(".row").first().click();
  await text(page, "[role=alert]").toContain("may be damaged");
  await page.goBack();
  await texts(page, ".row b").toContain("copy");
});

it("fits a phone, and follows or overrides the dark scheme", async () => {
  const page = await open(scanPage, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  const width = (): Promise<unknown> => page.evaluate("document.documentElement.scrollWidth");
  const brightness = async (): Promise<number> =>
    Number(String(await page.evaluate("getComputedStyle(document.body).backgroundColor")).match(/\d+/));
  await page.locator(".row").first().waitFor();
  expect(await width()).toBe(360);
  await page.getByRole("link", { name: /split/ }).click();
  await page.locator(".opinion").waitFor();
  await unfoldAll(page);
  expect(await width()).toBe(360);
  expect(await brightness()).toBeLessThan(50);
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await eventually(brightness).toBeGreaterThan(200);
});
