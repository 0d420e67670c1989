import { listOf } from '../../model/words.ts';
import { joinPath } from '../../workspace/paths.ts';
import { maskSecrets } from '../exposure/credentials.ts';
import { allNotes } from '../notes.ts';
import type { Rule } from '../rule.ts';
import { describesToday } from './documents.ts';
import { lineAround, readMarkdown } from './markdown.ts';

interface Mention {
  script: string;
  line: number;
  column: number;
}

/** Without `run`, only a name with a colon is sure to be a script and not a binary or one of the tool's commands. */
const RUNS_SCRIPT =
  /(?:^|[\s;&|])(?:(?:npm|pnpm|yarn|bun) run(?:-script)? (?:-s |--silent )?(\w[\w:-]*\w)|(?:pnpm|yarn) (\w[\w-]*:[\w:-]*\w))(?=$|[\s;&|])/g;
const PLACEHOLDER = /^(?:script|scripts?[-_]?name|name|command|task|foo|bar|xxx|(?:my|your|some)[-:].*)$/i;
const NOT_OURS =
  /\be\.g\b|example|such as|etc\.|your (?:own )?(?:project|app|repo|package)|\b(?:add|remove|rename)d?\b|no longer/i;

export const missingScript: Rule<Mention> = {
  id: 'docs/missing-script',
  severity: 'warning',
  summary: 'A command such as `npm run check` in backticks, when no package.json has that script.',
  reason:
    'An agent that cannot run the check it was told to run skips it. Exempt: code blocks, changelogs, plans and ' +
    "reports, placeholders, scripts that the document itself defines, and lines about an example or about the reader's own project.",
  roles: ['doc'],
  read({ file, text, position, note }) {
    if (!describesToday(file) || !/npm |yarn |bun /.test(text)) return;
    const { prose, codeSpans } = readMarkdown(text);
    const seen = new Set<string>();
    for (const { text: code, start } of codeSpans) {
      for (const match of code.matchAll(RUNS_SCRIPT)) {
        const script = match[1] ?? match[2]!;
        if (seen.has(script) || PLACEHOLDER.test(script) || code.includes('--if-present')) continue;
        seen.add(script);
        if (text.includes(`"${script}":`) || NOT_OURS.test(lineAround(prose, start).replace(/`[^`]*`/g, ''))) continue;
        note({ script: maskSecrets(script, text), ...position(start) });
      }
    }
  },
  conclude(context) {
    const { packages, packageOf } = context.project;
    // Yarn, pnpm and Bun also run the binary of a dependency.
    const runnable = new Set(
      packages.flatMap(({ manifest }) =>
        [manifest.scripts, manifest['dependencies'], manifest['devDependencies']].flatMap((field) =>
          Object.keys(field ?? {}),
        ),
      ),
    );
    for (const { file, script, line, column } of allNotes(context)) {
      const own = packageOf(file);
      if (!own || runnable.has(script)) continue;
      const scripts = Object.keys(own.manifest.scripts ?? {});
      const alike = scripts.filter((name) => name.split(/[:-]/).some((word) => script.split(/[:-]/).includes(word)));
      const known = scripts.length > 0 ? ` It has ${listOf(alike.length > 0 ? alike : scripts)}.` : '';
      context.report({
        file,
        line,
        column,
        symbol: script,
        message: `It says to run the script ${script}, which no package.json has.`,
        fix: `Name a script of ${joinPath(own.dir, 'package.json')}, or remove the instruction.${known}`,
      });
    }
  },
};
