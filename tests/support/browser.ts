import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import type { TestContext } from 'vitest';
import { need } from './programs.ts';

/** `CHROMIUM_PATH`, else the `chromium` on PATH. Without either, the test is skipped. */
export function chromiumPath(context: Pick<TestContext, 'skip'>) {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  need('chromium', context);
  return spawnSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).stdout.trim();
}

export const launchBrowser = (context: Pick<TestContext, 'skip'>) =>
  chromium.launch({ executablePath: chromiumPath(context) });

/** Opens a file offline. `problems` gathers every console message, error, dialog and request for anything else. */
export async function openFile(browser: Browser, file: string, options: BrowserContextOptions = {}, hash = '') {
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(file).href;
  const problems: string[] = [];
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`));
  page.on('request', (request) => request.url().startsWith(url) || problems.push(`request: ${request.url()}`));
  await page.goto(url + hash);
  return { page, problems };
}
