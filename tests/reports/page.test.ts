import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openFile } from '../support/browser.ts';
import { copiedFunction } from '../support/copied-function.ts';
import { startGitHub } from '../support/github/server.ts';
import { app, makeRepo, settingsText, tempDir } from '../support/repo.ts';

const HOSTILE_FILE = 'src/ui/<img src=x onerror=alert(1)>/</script>.ts';
const HOSTILE_CODE = '</script><script>alert(1)</script><!-- <b>bold</b>';
const SECRET = ['ghp', 'x7Kq2Lm9Pz4Rt8Vw1Yb5Nd3Hf6Jc0Sg2Ae4U'].join('_');

const layers = [
  { name: 'core', paths: ['src/**/core/**'] },
  { name: '<i>ui</i>', paths: ['src/ui/**'] },
];

let repo: ReturnType<typeof makeRepo>;
let report: string;
let browser: Browser;

beforeAll(async () => {
  repo = makeRepo();
  repo.git('remote', 'add', 'origin', `https://user:${SECRET}@github.com/acme/shop.git`);
  const uses = ['cart/core/a', 'cart/core/b', 'mail/core/c', 'mail/core/d'].map((name) => `domains/${name}.ts`);
  const exportsOf = (files: string[]) => files.map((file) => `export * from './${file}';\n`).join('');
  repo.write({
    'package.json': app(),
    'layers.config.ts': settingsText({ layers, domains: ['src/domains/*'] }),
    CODEOWNERS: 'src/domains/cart/ @acme/cart\n',
    'src/ui/ui.ts': `export const ui = 1;\n${copiedFunction('first')}`,
    'src/ui/copy.ts': copiedFunction('second'),
    [HOSTILE_FILE]: `export const text = '${HOSTILE_CODE}';\nexport const token = '${SECRET}';\n`,
  });
  uses.forEach((file, n) => {
    const ignore = n === 3 ? '// entropy-ignore layers/direction: agreed\n' : '';
    const use = `${ignore}import { ui } from '../../../ui/ui.ts';\nexport const use${n} = ui;\n`;
    const index = exportsOf(['ui/ui.ts', 'ui/copy.ts', ...uses.slice(0, n + 1)]);
    repo.commit(
      { [`src/${file}`]: use, 'src/index.ts': index },
      `Use <u>ui</u> ${n}`,
      `2024-01-${10 + 5 * n}T12:00:00Z`,
    );
  });
  await repo.entropy(['gap', 'open', '--title', 'Cart <b>lost</b> items', '--severity', 'high']);
  const { code, stderr } = await repo.entropy(['report', '--backfill', '2']);
  expect(code, stderr).toBe(0);
  report = path.join(repo.dir, 'entropy-report.html');
});

beforeEach(async (context) => {
  browser ??= await launchBrowser(context);
});

afterAll(() => browser?.close());

const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const rows = (page: Page) => expect.poll(() => page.locator('.finding').count(), { timeout: 30_000 });

/** A copy of the report with other data. */
function rewritten(change: (data: any) => void) {
  const file = path.join(tempDir(), 'report.html');
  const html = readFileSync(report, 'utf8').replace(/(?<=id="report-data">)[^<]*/, (json) => {
    const data = JSON.parse(json);
    change(data);
    return JSON.stringify(data).replaceAll('<', '\\u003c');
  });
  writeFileSync(file, html);
  return file;
}

test('every section shows, and markup in names and code stays text', async () => {
  const { page, problems } = await openFile(browser, report);
  await page.locator('.trend svg').waitFor();
  expect(await card(page, 'Score').innerText()).toMatch(/\/ 100[^]*since[^]*\+30[^]*Accepted debt\s+10/);
  expect(await card(page, 'Grades by domain and layer').locator('thead').innerText()).toContain('<i>ui</i>');
  expect(await card(page, 'Spreading patterns').locator('.origin').innerText()).toMatch(
    /core\/a\.ts:1[^]*Use <u>ui<\/u> 0/,
  );
  expect(await card(page, 'Harness gaps').innerText()).toContain('Cart <b>lost</b> items');
  expect(await page.getByRole('link', { name: 'core to <i>ui</i>: 4 violations' }).count()).toBe(1);

  await page.getByLabel('Open a file or folder').selectOption('src/ui');
  const tile = page.locator('.treemap text', { hasText: '<img' });
  await tile.hover({ force: true });
  expect(await page.locator('.treemap .tooltip').textContent()).toContain(HOSTILE_FILE);
  await tile.click({ force: true });
  await rows(page).toBe(1);
  expect(await page.locator('.finding figcaption').innerText()).toContain(HOSTILE_FILE);
  expect(await page.locator('.finding pre').innerText()).toContain(HOSTILE_CODE);
  expect(await page.locator('img, i, u').count()).toBe(0);
  expect(problems).toEqual([]);
});

test('findings are searched, filtered and opened by keyboard, and a link to one works', async () => {
  const { page, problems } = await openFile(browser, report);
  await rows(page).toBe(6);
  await page.getByLabel('status', { exact: true }).selectOption('accepted');
  await rows(page).toBe(1);
  await page.getByRole('link', { name: /^src\/domains\/cart, core/ }).press('Enter');
  await rows(page).toBe(2);
  // Effects of the jump run after the next paint, and must be over before the next key is pressed.
  await page.evaluate(
    'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))',
  );
  await page.getByRole('button', { name: /^Remove area/ }).press('Enter');
  await rows(page).toBe(4);
  await page.getByLabel('Search findings').pressSequentially('DIRECTION mail');
  await rows(page).toBe(2);

  await page.locator('.finding summary').first().press('Enter');
  expect(await page.locator('.fix').innerText()).toMatch(/^Fix .*\bui\b/);
  expect(await page.locator('.finding figcaption a').first().getAttribute('href')).toBe(
    `https://github.com/acme/shop/blob/${repo.git('rev-parse', 'HEAD')}/src/domains/mail/core/c.ts#L1`,
  );
  const link = await page.getByRole('link', { name: 'Link to this finding' }).getAttribute('href');
  const linked = await openFile(browser, report, {}, link!);
  expect(await linked.page.locator('.marked').first().innerText()).toContain('import { ui }');

  await card(page, 'Fixes that gain most').getByRole('link', { name: 'duplicates/clone' }).click();
  await expect.poll(() => page.locator('figure').count()).toBe(2);
  const [left, right] = await Promise.all((await page.locator('figure').all()).map((each) => each.boundingBox()));
  expect([left!.y, left!.x < right!.x]).toEqual([right!.y, true]);
  expect([...problems, ...linked.problems]).toEqual([]);
});

test('it fits a phone, and follows the dark theme until told otherwise', async () => {
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' } as const;
  const { page, problems } = await openFile(browser, report, phone, '#findings?rule=duplicates');
  await page.locator('figure').first().waitFor();
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect(await background()).toBe('rgb(12, 15, 22)');
  await page.getByRole('button', { name: 'Switch to the light theme' }).click();
  await expect.poll(background).toBe('rgb(245, 246, 249)');
  expect(problems).toEqual([]);
});

test('of 20,000 findings only a page is drawn, and the trend marks changed settings', async () => {
  const file = rewritten((data) => {
    data.findings = Array.from({ length: 20_000 }, (_, n) => ({
      ...data.findings[n % 6],
      id: `f${n}`,
      message: `Number ${n}.`,
    }));
    data.trend[0].settings = 'other';
  });
  const { page, problems } = await openFile(browser, file);
  await rows(page).toBe(25);
  await page.getByRole('button', { name: 'Show more (19,975 left)' }).click();
  await rows(page).toBe(125);
  await page.getByLabel('Search findings').fill('number 19999.');
  await rows(page).toBe(1);
  expect(await page.locator('.trend svg').textContent()).toContain('settings changed');
  expect(problems).toEqual([]);
});

test('the file holds no secret, keeps its licences, and does not change the next scan', async () => {
  const html = readFileSync(report, 'utf8');
  const { stdout: markdown } = await repo.entropy(['report', '--format', 'markdown']);
  for (const text of [SECRET, 'exposure/secret']) expect((html + markdown).includes(text), text).toBe(false);
  expect(html).toMatch(/Apache ECharts[^]*preact, LICENSE[^]*zrender, LICENSE/);
  expect(markdown).toContain('`layers/direction`: 3 new files');

  const before = await repo.scan();
  expect(before.findings.map(({ rule }: any) => rule)).toEqual(
    expect.arrayContaining(['exposure/secret', 'dead/file']),
  );
  repo.write({ 'site/quality.html': html, 'QUALITY_SCORE.md': markdown });
  expect(await repo.scan()).toEqual(before);
});

test('an incomplete scan gives a page with the cause and no score, and exit 2', async () => {
  const broken = makeRepo({ 'package.json': app(), 'src/index.ts': 'export const = ;' });
  expect(await broken.entropy(['report', '--out', 'out/page.html'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('src/index.ts'),
  });
  const { page, problems } = await openFile(browser, path.join(broken.dir, 'out/page.html'));
  expect(await card(page, 'No score: the scan is incomplete').innerText()).toContain('src/index.ts');
  expect([await card(page, 'Score').count(), problems]).toEqual([0, []]);
});

test('--github shows the gaps kept as issues and writes nothing; with no settings the grid is folders by category', async () => {
  const hub = await startGitHub();
  onTestFinished(hub.close);
  const plain = makeRepo({
    'package.json': app(),
    'src/index.ts': 'export const live = 1;\n',
    'src/old/one.ts': 'export const one = 1;\n',
    'src/new/two.ts': 'export const two = 2;\n',
  });
  const hosted = hub.host(plain);
  const env = hub.env();
  await plain.entropy(['gap', 'open', '--publish', '--title', 'Totals are wrong', '--severity', 'low'], { env });
  hub.takeWrites();
  expect(await plain.entropy(['report', '--github', '--backfill', '1'], { env })).toMatchObject({ code: 0 });
  expect(hub.takeWrites()).toEqual([]);

  const { page, problems } = await openFile(browser, path.join(plain.dir, 'entropy-report.html'));
  expect(await page.getByRole('link', { name: /Totals are wrong/ }).getAttribute('href')).toBe(
    `${hosted.url}/issues/1`,
  );
  const grid = card(page, 'Grades by folder and category');
  expect(await grid.locator('tbody th').allInnerTexts()).toEqual(['src/new', 'src/old', 'src']);
  await grid.getByRole('link', { name: /^src\/old, dead/ }).click();
  await rows(page).toBe(1);
  expect(problems).toEqual([]);
});
