import type { Browser, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { visit } from "../support/browser.js";

/** Every test fails if its page logs an error or makes a request. */
export async function openPage(
  browser: Browser,
  file: string,
  options: Parameters<typeof visit>[2] = {},
): Promise<Page> {
  const { page, problems } = await visit(browser, file, options);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return page;
}

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 20_000 });
export const texts = (page: Page, selector: string) => eventually(() => page.locator(selector).allTextContents());
export const text = (page: Page, selector: string) => eventually(() => page.locator(selector).innerText());

export async function unfoldAll(page: Page): Promise<void> {
  const closed = page.locator("details:not([open]) > summary");
  while ((await closed.count()) > 0) await closed.first().click();
}

export async function expectInert(page: Page): Promise<void> {
  expect(await page.locator('#page :is(img, script, [onerror], [href]:not([href^="#"]))').count()).toBe(0);
}
