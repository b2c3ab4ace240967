// The journeys of ../journeys_test.go, as one would write them for Playwright.
// Usage: node journeys.mjs SETTINGS.json, with the password in PASSWORD and playwright-core on NODE_PATH.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {{kind: string, value: string}} Task */
/** @typedef {{email: string, tasks: Task[]}} Journey */
/** @typedef {(action: Promise<unknown>) => Promise<void>} Step waits for an action, and pictures its result if asked to */

/** @type {import('playwright-core')} */
const { chromium } = createRequire(import.meta.url)('playwright-core');
/** @type {{url: string, browser: string, workers: number, screenshots: string, journeys: Journey[]}} */
const settings = JSON.parse(readFileSync(process.argv[2], 'utf8'));

/** Filtering by text is far quicker on a long table than asking for a row by its name. @param {Page} page @param {string} order */
const rowOf = (page, order) => page.getByRole('row').filter({ hasText: `Order ${order}` });

/** @type {Record<string, (page: Page, step: Step, value: string) => Promise<void>>} */
const tasks = {
  async ship(page, step, order) {
    await step(rowOf(page, order).getByRole('button', { name: 'Ship' }).click());
    await step(page.getByText(`Shipment ${order} is on its way`).waitFor());
    await step(rowOf(page, order).getByText('Shipped').waitFor());
  },
  async note(page, step, note) {
    await step(page.getByLabel('Note').fill(note));
    await step(page.getByRole('button', { name: 'Add note' }).click());
    await step(page.getByText(`Noted: ${note}`).waitFor());
  },
  async archive(page, step, order) {
    await step(rowOf(page, order).getByRole('checkbox').check());
    await step(page.getByRole('button', { name: 'Archive selected' }).click());
    await step(page.getByText(`Archived ${order}`).waitFor());
  },
  async refund(page, step, order) {
    await step(page.getByRole('link', { name: `Order ${order}` }).click());
    await step(page.getByRole('button', { name: 'Refund' }).click());
    await step(page.getByText(`Refunded ${order}`).waitFor());
  },
  async delivery(page, step, way) {
    await step(page.getByLabel('Delivery').selectOption(way));
    await step(page.getByRole('button', { name: 'Save delivery' }).click());
    await step(page.getByText(`Orders now go by ${way}`).waitFor());
  },
};

/** @param {import('playwright-core').Browser} browser @param {Journey} journey */
async function run(browser, journey) {
  const context = await browser.newContext({ baseURL: settings.url });
  const page = await context.newPage();
  let steps = 0;
  /** @type {Step} */
  const step = async action => {
    await action;
    if (!settings.screenshots) return;
    const picture = () => page.screenshot({ path: `${settings.screenshots}/${journey.email}-${steps}.jpg`, quality: 60 });
    steps++;
    // A screenshot fails if a navigation overtakes it.
    await picture().catch(picture);
  };
  await page.goto('/login');
  await step(page.getByLabel('Email').fill(journey.email));
  await step(page.getByLabel('Password').fill(process.env.PASSWORD ?? ''));
  await step(page.getByRole('button', { name: 'Sign in' }).click());
  await step(page.getByRole('link', { name: 'Orders' }).click());
  for (const { kind, value } of journey.tasks) await tasks[kind](page, step, value);
  await context.close();
}

// The sandbox and the GPU are as Approxima has them.
const browser = await chromium.launch({ executablePath: settings.browser, chromiumSandbox: process.getuid?.() !== 0, args: ['--disable-gpu'] });
const waiting = settings.journeys.values();
await Promise.all(Array.from({ length: settings.workers }, async () => {
  for (const journey of waiting) await run(browser, journey);
}));
await browser.close();
