import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { figureData } from "../../src/report/figures.js";
import { startBrowser, visit } from "../support/browser.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { plottedRun } from "./figures-support.js";

const HOSTILE = `</svg><img src=x onerror=alert(1)>\u0000\ud800&`;
const ALL = ["pairs", "metrics", "rounds", "cost", "pairs", "metrics", "cwe", "rounds", "overlap", "influence"];

let browser: Browser;
let file: string;

beforeAll(async () => {
  const runs = [
    { name: HOSTILE, run: await plottedRun({ leakGuard: false }) },
    { name: "vote", run: await plottedRun({ leakGuard: false, debate: { maxRounds: 0 } }) },
  ];
  // A config refuses such a name for an agent, but a run's log may be anyone's.
  const data = JSON.stringify(figureData(runs)).replaceAll("inductive", JSON.stringify(HOSTILE).slice(1, -1));
  const policy = "default-src 'none'; script-src 'nonce-test'; style-src 'nonce-test'";
  const contents = `import "./styles/theme.css"; import { renderFigures } from "./figures/index.js";
    window.removeFigures = renderFigures(document.body, ${data});`;
  const stdin = { contents, resolveDir: join(ROOT, "src/report/page") };
  const [script, style] = buildSync({ stdin, bundle: true, write: false, outfile: "page.js" }).outputFiles;
  const page = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
    <style nonce="test">${style?.text}</style><body><script nonce="test">${script?.text}</script>`;
  file = join(folderWith({ "figures.html": page }), "figures.html");
  browser = await startBrowser();
});
afterAll(() => browser?.close());

test("every figure draws, follows the width, and keeps names as text", async () => {
  const { page, problems } = await visit(browser, file, { colorScheme: "dark" });
  const drawnAt = (most: number): Promise<void> =>
    expect
      .poll(
        () =>
          page.$$eval(
            ".figure svg",
            (all, most) => all.filter((svg) => Number(svg.getAttribute("width")) <= most).length,
            most,
          ),
        { timeout: 20_000 },
      )
      .toBe(ALL.length);
  await drawnAt(1400);
  expect(await page.$$eval(".figure", (all) => all.map((figure) => figure.getAttribute("data-figure")))).toEqual(ALL);
  expect(await page.locator(".figure:has([data-part=chart] text):has(td)").count()).toBe(ALL.length);
  for (const id of ["cost", "influence"])
    expect(await page.locator(`[data-figure=${id}] svg`).textContent()).toContain("<img src=x");
  expect(await page.locator("img").count()).toBe(0);

  await page.setViewportSize({ width: 360, height: 700 });
  await drawnAt(360);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await page.getByLabel("Run to show").selectOption("vote");
  expect(await page.locator("[data-figure=influence]").count()).toBe(0);
  await page.evaluate("removeFigures()");
  expect(await page.locator(".figure").count()).toBe(0);
  expect(problems).toEqual([]);
});

test("each saved file parses, and holds its title, legend and warning in real colours", async () => {
  const { page, problems } = await visit(browser, file, { colorScheme: "dark" });
  const figures = await page.locator(".figure").all();
  expect(figures).toHaveLength(ALL.length);
  for (const figure of figures) {
    const [download] = await Promise.all([page.waitForEvent("download"), figure.getByRole("button").click()]);
    expect(download.suggestedFilename()).toMatch(/^[a-z\d-]+\.svg$/);
    const svg = readFileSync(await download.path(), "utf8");
    const [fault, title, legend, warning] = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
      const parts = ["title", "legend", "warning"].map((part) => `[data-part=${part}]`);
      return ["parsererror, img, script, [href]", ...parts].map((part) => parsed.querySelector(part)?.textContent);
    }, svg);
    expect([fault, title]).toEqual([undefined, await figure.locator("h3").textContent()]);
    expect(legend).toMatch(/A coin|Not reported|Share of disagreements/);
    expect(warning).toContain("leak guard was off");
    expect(svg).not.toMatch(/var\(|currentColor|url\(|NaN/);
  }
  expect(problems).toEqual([]);
});
