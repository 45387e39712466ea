// The size of a run's report, and how soon it is usable in Chromium. Exits 1 if it misses 25 MB or 2 s.
// Usage: node bench/report.mjs RUN    (after `npm run build`; CHROMIUM names a browser that is not on the path)
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { report } from "../dist/src/index.js";

const TRIALS = 5;
const [run] = process.argv.slice(2);
if (!run) {
  console.error("Usage: node bench/report.mjs RUN");
  process.exit(2);
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Each from the user's action until its result is on the page, in a new browser context. */
async function trial(browser, file) {
  const page = await browser.newPage({ offline: true });
  const shown = (selector) => page.locator(selector).first().waitFor();
  const list = await timed(() => page.goto(pathToFileURL(file).href).then(() => shown(".row")));
  const debate = await timed(() =>
    page
      .locator(".row")
      .first()
      .click()
      .then(() => shown(".opinion")),
  );
  await page.goBack();
  const search = await timed(() =>
    page
      .getByLabel("Search")
      .fill("return")
      .then(() => shown('output:has-text("debate")')),
  );
  await page.close();
  return { list, debate, search };
}

const folder = mkdtempSync(join(tmpdir(), "vulmoot-report-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const start = performance.now();
  const { file, bytes, debates } = await report(run, { output: join(folder, "report.html") });
  const megabytes = (size) => `${(size / 1e6).toFixed(1)} MB`;
  const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
  console.log(
    `${debates} debates, log ${megabytes(statSync(join(run, "events.jsonl")).size)}, page ${megabytes(bytes)}`,
  );
  console.log(
    `written in ${seconds(performance.now() - start)}, with ${megabytes(process.resourceUsage().maxRSS * 1024)} of memory at most`,
  );
  const trials = [];
  for (let count = 0; count < TRIALS; count++) trials.push(await trial(browser, file));
  const medians = {};
  for (const name of Object.keys(trials[0])) {
    const times = trials.map((times) => times[name]).sort((a, b) => a - b);
    medians[name] = times[TRIALS >> 1];
    console.log(`${name}: median ${seconds(medians[name])}, slowest ${seconds(times.at(-1))} of ${TRIALS}`);
  }
  if (bytes >= 25e6 || medians.list >= 2000) process.exitCode = 1;
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
