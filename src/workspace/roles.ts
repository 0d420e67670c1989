import type { Role } from '../model/facts.ts';
import { isCode } from './paths.ts';

const inFolder = (names: string): RegExp => new RegExp(`(^|/)(${names})/`, 'i');

/** For any file, code or not. The first match decides. */
const ANY_FILE: [Role, RegExp][] = [
  ['vendored', inFolder('vendor|vendored|third[-_]party|bower_components|\\.yarn|flow-typed')],
  ['fixture', inFolder('_*(test[-_]?)?fixtures?_*|__snapshots__|test[-_]?data')],
  ['generated', inFolder('_*generated_*|\\.next|\\.nuxt|\\.svelte-kit|storybook-static|lcov-report')],
  ['generated', /^((packages|apps|\.github\/actions)\/[^/]+\/)?dist\//],
  ['generated', /[._-](generated|gen|min|bundle|pb)\.(d\.)?\w+$|\.(map|snap)$|(^|\/)\.pnp\.[^/]+$/],
  ['generated', /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|[^/]+\.lockb?)$/],
];

const CODE: [Role, RegExp][] = [
  ['declaration', /\.d\.([\w-]+\.)?[cm]?ts$/],
  ['test', /[._-](test|tests|spec|e2e|e2e-spec|test-d|cy|bench|stories|story)\.\w+$|(^|\/)(test|tests|spec)\.\w+$/i],
  [
    'test',
    inFolder('__tests?__|__mocks__|tests?|spec|e2e|cypress|playwright|test-d|([\\w-]+[-_])tests?|tests?[-_][\\w-]+'),
  ],
  ['test', /(^|\/)(setup-?tests?|tests?[-_.]?(setup|utils?|helpers?|support)|(jest|vitest)[-.]setup)[^/]*$/i],
  ['config', /[.-](config|conf)(\.[\w-]+)?\.\w+$(?<!(^|\/)(src|lib|app)\/.*)|(^|\/)\.[^/]+$/],
  ['config', /(^|\/)((gulp|grunt|danger|knex|plop)file(\.babel)?|knip|vitest\.workspace|webpack\.[\w.-]+)\.\w+$/i],
  ['config', inFolder('\\.[\\w-]+')],
  ['migration', inFolder('migrations?|migrate|seeds?|seeders')],
  ['example', /(^|\/)(examples?|samples?|demos?|playgrounds?|sandbox|templates?)\/(?<!(^|\/)(src|lib|app)\/.*)/i],
  ['script', /(^|\/)(scripts?|tools|bench|benchmarks?|perf[\w-]*)\/(?<!(^|\/)(src|lib|app|public|static)\/.*)/i],
];

const PROSE = /\.(md|mdx|mdc|markdown|rst|adoc|txt)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|AUTHORS|NOTICE)$/i;

/** The role that a file's path gives it. Its content may still show it to be a test or generated. */
export function roleByPath(file: string): Role {
  const matching = ([, pattern]: [Role, RegExp]): boolean => pattern.test(file);
  const role = ANY_FILE.find(matching)?.[0];
  if (role) return role;
  if (isCode(file)) return CODE.find(matching)?.[0] ?? 'source';
  return PROSE.test(file) ? 'doc' : 'other';
}

const HEADER_LENGTH = 1000;
const LEADING_COMMENTS = /^(?:\s|#!.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|['"]use \w+['"];?)*/;
const GENERATED_MARK =
  /@generated|\bdo not (edit|modify)\b|\b(file|code) (is|was|has been) (auto(matically)?[- ]?)?generated|^\W*(auto(matically)?[- ]?generated|(code )?generated (by|from|with|using))\b/im;
const MINIFIED_LINE = 400;
const MINIFIED_SIZE = 5000;
const TEST_CALL = /^(describe|test|it|suite|Deno\.test)(\.\w+)*\(\s*['"`]/m;

function isMinified(text: string): boolean {
  if (text.length < MINIFIED_SIZE) return false;
  let lineEnd = -1;
  for (let lines = text.length / MINIFIED_LINE; lines > 0; lines--) {
    lineEnd = text.indexOf('\n', lineEnd + 1);
    if (lineEnd < 0) return true;
  }
  return false;
}

export function roleByContent(file: string, text: string): Role {
  const role = roleByPath(file);
  if (!isCode(file) || role === 'vendored' || role === 'fixture') return role;
  const header = LEADING_COMMENTS.exec(text.slice(0, HEADER_LENGTH))?.[0] ?? '';
  if (GENERATED_MARK.test(header) || isMinified(text)) return 'generated';
  return (role === 'source' || role === 'script') && TEST_CALL.test(text) ? 'test' : role;
}

/** Code that people of this repository write and keep working, as opposed to copies, samples and output. */
export function isMaintained(role: Role): boolean {
  return role !== 'fixture' && role !== 'example' && role !== 'generated' && role !== 'vendored';
}
