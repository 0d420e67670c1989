import { beforeAll, describe, expect, it } from 'vitest';
import { builtInRules } from '../../src/rules/built-in.ts';
import { app, makeRepo, settingsText, type Files } from '../support/repo.ts';

/** The text of one file, or several files by their path within the case's own folder. */
type Case = string | Record<string, string>;

interface Table {
  /** The name of a case that is one file. */
  file?: string;
  valid: Record<string, Case>;
  /** With each finding of the rule in the case: its symbol, or some of its fields. */
  invalid: Record<string, [Case, ...(string | object)[]]>;
}

/**
 * Puts every case of every table in a folder of one repository and scans it once. An entry point loads each code file,
 * so top-level code is live and no export is published. A rule's own example joins its table.
 */
export function checkTables(tables: Record<string, Table>, { settings = {} as any, files = {} as Files } = {}) {
  const all: Files = { 'package.json': app(), ...files };
  const imports: string[] = [];
  let folders = 0;
  let report: any;

  function add(given: Case, name: string) {
    const folder = `src/c${folders++}/`;
    for (const [file, text] of Object.entries(typeof given === 'string' ? { [name]: given } : given)) {
      all[folder + file] = text;
      if (/(?<!\.test)\.([cm]?[jt]sx?|vue)$/.test(file)) imports.push(`import '../${folder}${file}';\n`);
    }
    return (rule: string) => report.findings.filter((one: any) => one.rule === rule && one.file.startsWith(folder));
  }

  for (const [rule, { file = 'code.ts', valid, invalid }] of Object.entries(tables)) {
    describe(rule, () => {
      const { example } = builtInRules.find(({ id }) => id === rule)!;
      for (const [title, given] of Object.entries(valid)) {
        const findings = add(given, file);
        it(`passes ${title}`, () => expect(findings(rule)).toEqual([]));
      }
      for (const [title, [given, ...expected]] of Object.entries(invalid)) {
        const findings = add(given, file);
        const fields = expected.map((one) => (typeof one === 'string' ? { symbol: one } : one));
        it(`reports ${title}`, () => expect(findings(rule)).toMatchObject(fields.length > 0 ? fields : [{}]));
      }
      if (!example || rule === 'design/reexport-chain') return;
      const used = (code: string) =>
        `${code}\n${declaredIn(code)
          .map((name) => `${name}.name;`)
          .join('')}\nexport {};`;
      const [bad, good] = [example.invalid, example.valid].map((code) => add(used(code), file));
      it('agrees with its example', () => expect([bad(rule).length, good(rule).length]).toEqual([1, 0]));
    });
  }

  beforeAll(async () => {
    const config = { ...settings, rules: { ...settings.rules, 'duplicates/*': 'off' } };
    all['layers.config.ts'] = settingsText(config);
    report = await makeRepo({ ...all, 'src/index.ts': imports.join('') || 'export {};' }).scan();
    expect(report.diagnostics.filter(({ blocking }: any) => blocking)).toEqual([]);
  });
  return { output: () => JSON.stringify(report) };
}

const declaredIn = (code: string) => [...code.matchAll(/^(?:function|class) (\w+)/gm)].map((match) => match[1]);

export const having = (text: string) => expect.stringContaining(text);
