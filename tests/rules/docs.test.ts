import { checkTables, having } from './tables.ts';

const file = 'README.md';
const beside = (text: string, name = file) => ({
  [name]: text,
  'lib/a.ts': '',
  'my notes.md': '# Set-up & `run()`\n\n## Twice\n## Twice\n<a id="own"></a>\n',
});

checkTables(
  {
    'docs/broken-link': {
      file,
      valid: {
        'files, folders and lines': beside(
          '[a](lib/a.ts#L2) [b](./lib/) [c](<my notes.md>) [d](my%20notes.md "Title") [e](/package.json)',
        ),
        anchors: beside(
          '# Über uns\n[a](#über-uns) [b](my%20notes.md#set-up--run) [c](my%20notes.md#twice-1) [d](my%20notes.md#own)',
        ),
        'a heading after a byte-order mark': '\uFEFF# One\r\n\r\nTwo\r\n---\r\n[a](#one) [b](#two)\r\n',
        'a heading with links and signs': '# Plugin< [Options][ref]>\n[a](#plugin-options)',
        'old Mac line ends': 'Text.\r\r# One\r[a](#one)\r```\r[b](gone.md)\r```',
        code: '`[a](gone.md)`\n\n~~~\n[b](gone.md)\n~~~\n\n    [c](gone.md)\n\n- item\n  ```\n  [d](gone.md)\n  ```\n<!-- [e](gone.md) -->',
        'other sites and site routes':
          '[a](https://example.com/x.md) [b](mailto:a@example.com) [c](/guide/start) [d](start.html) [e](../../../../issues)',
        "a site's pages": { 'site/mkdocs.yml': '', 'site/docs/a.md': '[a](../start/) [b](made-by-the-build.md)' },
        'what only looks like a link':
          '[key:string]:unknown;\n\n<a :href="dep.url">a</a> <a href="#ideas-ada" title="Ideas">b</a>',
        placeholders: '[a](url) [b]({{ base }}/x.md) [c](path/to/file.md)',
        'a changelog': { 'CHANGELOG.md': '[a](gone.md)' },
        'what git ignores': '[a](coverage/report.md)',
      },
      invalid: {
        'a file': [
          '\uFEFFSee\r\n[a](gone.md#x).',
          { line: 2, column: 5, remedy: { kind: 'relink', start: 10, end: 17, target: having('/gone.md') } },
        ],
        'a file that moved': [
          { [file]: '[a](Moved.md)', 'docs/moved.md': '' },
          { fix: having('/docs/moved.md, write docs/moved.md.') },
        ],
        'images, references and HTML': ['![a](a.png)\n\n[b]: b.md\n\n<img src="c.svg">', 'a.png', 'b.md', 'c.svg'],
        anchors: [
          beside('```\n# Fenced\n```\n[a](#fenced) [b](my%20notes.md#twice-2)'),
          '#fenced',
          'my notes.md#twice-2',
        ],
      },
    },
    'docs/stale-path': {
      file,
      valid: {
        'paths that exist': beside('`lib/a.ts:3`, `./lib/`, `lib/a.js` and `src/index.ts`'),
        "other people's paths": beside('`react/jsx-runtime.js`, `text/html`, `lib/*.ts`'),
        'examples and files to make': beside('Create `lib/b.ts`.\nA file such as `lib/c.ts`.\nIn `lib/foo.ts`.'),
        'a code block': beside('```\n`lib/gone.ts`\n```'),
        'a plan': beside('`lib/gone.ts`', 'plan.md'),
        'what git ignores': beside('`lib/coverage/out.json`'),
      },
      invalid: {
        'a file and a folder, once each': [
          beside('Routes are in `lib/gone.ts` and `src/lost/`.\nSee `lib/gone.ts`.'),
          'lib/gone.ts',
          'src/lost/',
        ],
      },
    },
    'docs/missing-script': {
      file,
      valid: {
        'scripts that exist, and commands':
          '`npm run test:unit -- -u`, `yarn install`, `pnpm tsc`, `bun run a.ts`, `npm run <script>`',
        'a code block': '```sh\nnpm run gone\n```',
        'a tutorial': '```json\n{ "scripts": { "dev": "vite" } }\n```\nRun `npm run dev`.',
        "the reader's project": 'Run `npm run dev` in your project.',
        'a changelog': { 'CHANGELOG.md': '`npm run gone`' },
      },
      invalid: {
        'each spelling': [
          'Run `npm run test:all && pnpm db:seed`.',
          { symbol: 'db:seed' },
          { symbol: 'test:all', fix: having('It has test:unit.') },
        ],
      },
    },
    'docs/guide-size': {
      valid: {
        'the limit itself': { 'AGENTS.md': 'A line.\n'.repeat(200) },
        'another document': { [file]: 'A line.\n'.repeat(300) },
      },
      invalid: {
        'a long guide': [
          { 'CLAUDE.md': 'A line.\r\n'.repeat(201) },
          { message: 'This guide has 201 lines; the limit is 200.' },
        ],
      },
    },
  },
  {
    files: {
      '.gitignore': 'coverage/\r\n',
      'package.json': { name: 'app', main: 'src/index.ts', scripts: { 'test:unit': 'node', build: 'node' } },
    },
  },
);
