import fc from 'fast-check';
import { expect, test } from 'vitest';
import { descendants, outlineOf, statementOf } from '../../src/refactors/editing/outline.ts';
import { withoutNodes } from '../../src/refactors/editing/removal.ts';

/** Removes every statement or import specifier whose name starts with `dead`. */
function clean(text: string) {
  const nodes = [...outlineOf('a.ts', text).bindings].flatMap(([name, bound]) =>
    name.startsWith('dead') ? bound : [],
  );
  const isWhole = (node) =>
    statementOf(node)
      .getText()
      .match(/\b(dead|live)\w*/g)!
      .every((name) => name.startsWith('dead'));
  return withoutNodes(
    text,
    nodes.map((node) => (isWhole(node) ? statementOf(node) : node)),
  );
}

test.each([
  ['between two others', 'let live;\n\n/** Old. */\nfunction dead() {}\n\nlet live2;\n', 'let live;\n\nlet live2;\n'],
  ['first in the file', '// Old.\nfunction dead() {\n}\n\nlet live;\n', 'let live;\n'],
  ['last in the file', 'let live;\n\nlet dead; // gone too\n', 'let live;\n'],
  ['a run of them', 'let live;\n\nlet dead;\n\nlet dead2;\n\nlet live2;\n', 'let live;\n\nlet live2;\n'],
  ['before a guard', 'let live = 0\nlet dead = 1\n;[1].map(f)\n', 'let live = 0\n;[1].map(f)\n'],
  ['that was the guard', 'let live = 0\nfunction dead() {}\n(f)()\n', 'let live = 0\n;(f)()\n'],
  ['with CRLF', 'let live;\r\n\r\nlet dead;\r\n\r\nlet live2;\r\n', 'let live;\r\n\r\nlet live2;\r\n'],
  ['sharing a line', 'let dead; let live; let dead2;\n', 'let live;\n'],
  ['after a trailing comment', 'let live; // stays\nlet dead;\n', 'let live; // stays\n'],
  ['under a licence', '// Copyright Acme\nlet dead;\n\nlet live;\n', '// Copyright Acme\n\nlet live;\n'],
  ['under a long licence', '// (c) 2024 Acme\n// Ask first.\nlet dead;\n', '// (c) 2024 Acme\n// Ask first.\n'],
  ['under a licence block', '/** Licensed under MIT. */\n// Old.\nlet dead;\n', '/** Licensed under MIT. */\n'],
  ['under a shebang', '#!/usr/bin/env node\nlet dead;\nlet live;\n', '#!/usr/bin/env node\nlet live;\n'],
  ['under a pragma', '// @ts-nocheck\n/** Old. */\nlet dead;\nlet live;\n', '// @ts-nocheck\nlet live;\n'],
  ['under its own directive', 'let live;\n// @ts-expect-error\nlet dead;\nlet live2;\n', 'let live;\nlet live2;\n'],
  [
    'first of a headed group',
    'let live;\n\n// Timeouts\nlet dead;\nlet live2;\n',
    'let live;\n\n// Timeouts\nlet live2;\n',
  ],
  ['all of a headed group', 'let live;\n\n// Timeouts\nlet dead;\nlet dead2;\n', 'let live;\n'],
  ['named by its comment', 'let live;\n// dead is old\nlet dead;\nlet live2;\n', 'let live;\nlet live2;\n'],
  [
    'all of a section',
    'let live;\n\n// ---- A ----\n\nlet dead;\n\n// ---- B ----\n\nlet live2;\n',
    'let live;\n\n// ---- B ----\n\nlet live2;\n',
  ],
  [
    'part of a section',
    'let live;\n\n// ---- A ----\n\nlet dead;\n\nlet live2;\n',
    'let live;\n\n// ---- A ----\n\nlet live2;\n',
  ],
  [
    'a first import',
    "// What this file does.\nimport dead from 'a';\n\nlet live;\n",
    '// What this file does.\n\nlet live;\n',
  ],
  ['in a list', "import { dead, live, dead2, live2, dead3 } from 'a';\n", "import { live, live2 } from 'a';\n"],
  ['a default import', "import dead, { live } from 'a';\n", "import { live } from 'a';\n"],
  [
    'in a tall list',
    "import {\n  dead, // why\n  live, // stays\n  dead2,\n} from 'a';\n",
    "import {\n  live, // stays\n} from 'a';\n",
  ],
  [
    'last, with no comma',
    "import {\n  live, // stays\n  dead\n} from 'a';\n",
    "import {\n  live // stays\n} from 'a';\n",
  ],
  ['one declarator', 'const dead = 1,\n  live = 2,\n  dead2 = 3;\n', 'const live = 2;\n'],
])('removes code %s', (_, before, after) => {
  expect(clean(before)).toBe(after);
});

test('any list, however it is laid out, keeps exactly its other items and still parses', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n', ' // note, too\n', ' /* a, b */ ', '\n\n// heading\n');
  const items = fc.array(fc.tuple(fc.boolean(), gap, gap), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(items, fc.boolean(), (list, trailing) => {
      const names = list.map(([isDead], index) => `${isDead ? 'dead' : 'live'}${index}`);
      const body = list.map(([, before, after], index) => before + names[index] + after).join(',');
      const { source } = outlineOf('a.ts', clean(`import {${body}${trailing ? ',' : ''}} from 'a';\n`));
      const left = descendants(source).flatMap((node) => (/^(dead|live)\d$/.test(node.escapedText) ? node.text : []));
      expect(left).toEqual(names.filter((name) => name.startsWith('live')));
    }),
    { seed: 1, numRuns: 300 },
  );
});
