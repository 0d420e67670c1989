import type { Rule } from '../rule.ts';

// These have no hooks: scanners/dead/ finds them all from one trace of what is alive.

export const deadRules: Rule[] = [
  {
    id: 'dead/file',
    severity: 'warning',
    summary: 'A file that nothing live imports or names.',
    reason:
      'Agents read and copy dead files as if they were current. A file stays alive when any tracked script, workflow, config, path string or computed import names it. Tests, fixtures, migrations, schemas, ambient declarations, generated files, tool configs, scripts run by hand and published files are never dead.',
    example: {
      invalid: '// src/old-checkout.ts, which no file imports\nexport function checkout() {}',
      valid: "// src/resize.ts, started by another file:\nnew Worker(new URL('./resize.ts', import.meta.url));",
    },
  },
  {
    id: 'dead/export',
    severity: 'warning',
    summary: 'An exported value or type that no live code imports.',
    reason:
      'An export reads as a promise that someone depends on it. The finding says whether the whole declaration is dead, only its `export` is needless, or a re-export is unused. Exports of entry points, those tagged `@public`, and types that appear in an exported signature are exempt.',
    example: {
      invalid: 'export function oldPrice() {} // imported nowhere',
      valid: '/** @public */\nexport function price() {}',
    },
  },
  {
    id: 'dead/test-only',
    severity: 'warning',
    summary: 'Exported code that only tests reach.',
    reason:
      'Its tests pass, so it looks alive, but nothing that ships calls it. Code that is exported for tests and also used in its own file is exempt, as are hooks named for testing, such as `resetCache`. It is never removed automatically.',
    example: {
      invalid: 'export function legacyTotal() {} // imported by total.test.ts alone',
      valid: 'export function total() {} // imported by cart.ts and total.test.ts',
    },
  },
  {
    id: 'dead/member',
    severity: 'warning',
    summary: 'A class method that nothing can call.',
    reason:
      'A method is reported only when no property access, type or string in the repository names it, and it is private or its class is unpublished, undecorated and extends nothing from a package. It is never removed automatically.',
    example: {
      invalid: 'class Cart {\n  private oldTotal() {}\n}',
      valid: 'class Cart extends Component {\n  render() {}\n}',
    },
  },
  {
    id: 'dead/unreadable',
    severity: 'warning',
    summary: 'A source file that cannot be parsed and that no live code imports.',
    reason:
      'No other rule can see into it, so it weighs more than a dead file: breaking a file never raises the score. Fixtures, examples, generated and vendored files are exempt. It is never removed automatically.',
    example: {
      invalid: '// src/draft.ts, which no file imports\nexport function total( {',
      valid: '// tests/fixtures/unclosed.ts\nexport function total( {',
    },
  },
  {
    id: 'dead/unreached',
    severity: 'warning',
    summary: 'A package in which no known entry point reaches most of the files.',
    reason:
      'Either an entry point is missing from the settings or most of the package is dead. Until that is settled its other dead code is withheld, and this finding carries the debt. It takes 20 unreached files that other source files import; a package with no entry point at all is exempt.',
    example: {
      invalid: 'export default {}; // a host loads src/plugins/*.ts, and they import most of src/',
      valid: "export default { entries: ['src/plugins/*.ts'] };",
    },
  },
  {
    id: 'dead/dependency',
    severity: 'warning',
    summary: 'A dependency that no code, script or config uses.',
    reason:
      'Unused packages slow every install, widen the supply chain and invite agents to use them. Peers of other packages, commands, plugins and what a compiler injects all count as used.',
    example: {
      invalid: '"dependencies": { "uuid": "^9.0.0" } // the code calls crypto.randomUUID()',
      valid: '"devDependencies": { "jsdom": "^26.0.0" } // vitest.config.ts has environment: "jsdom"',
    },
  },
];
