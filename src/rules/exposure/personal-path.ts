import type { TextContext } from '../../model/rule.ts';
import { isMarkdown, readMarkdown } from '../docs/markdown.ts';
import type { Rule } from '../rule.ts';
import { PRODUCTION } from '../syntax.ts';

const HOME = /(?:\/(?:Users|home)\/|[A-Za-z]:\\{1,2}Users\\{1,2})([A-Za-z][\w.-]*)[/\\]{1,2}[\w.]/g;

/** What may stand before an absolute path. Anything else makes it part of a URL or of a longer path. */
const STARTS_PATH = /(?:^|[\s"'`=(,>[]|[^/]:|file:\/\/)$/;

/** A route such as `/home/settings/profile` has neither the folders of a workplace nor a file's name. */
const ON_DISK =
  /^[^\s"'`]*?(?:\/(?:\.\w|(?:projects?|code|dev|src|work(?:space)?|repos?|git(?:hub)?|documents|desktop|downloads|bin|data|apps?)\b)|\.\w{1,5}(?![\w/]))/i;

/** Words before a path in a code block: a program's output, not a command or a setting. */
const SAMPLE_OUTPUT = /(?:[a-z]{2,} ){2}(?:from|as|at|to|in|is) ['"]?(?:file:\S*)?$/i;

/** Stand-ins for anyone, and the accounts of machines and containers. */
const NOBODY =
  /^(?:your[\w.-]*|[\w.-]*(?:user|name)s?\d*|some(?:one|body)|you|me|x+|[a-z]|foo|bar|baz|test|example|demo|admin|administrator|guest|shared|public|default|runner|runneradmin|node|nodejs|app|ubuntu|debian|vscode|codespace|coder|gitpod|circleci|travis|jenkins|linuxbrew|vagrant|docker|deploy|git|pi|www|web|site|(?:my.?)?projects?|agent|sandbox|jovyan|root)$/i;

/** In a document or a comment these are anyone. In code that runs, the path is still fixed to one machine. */
const ANYONE = /^(?:(?:john|jane|joe)(?:.?doe)?|alice|bob|dev|developer)$/i;

function isPersonal({ file, role, text }: TextContext, { 0: path, 1: user = '', index }: RegExpExecArray): boolean {
  const before = text
    .slice(Math.max(0, index - 200), index)
    .split('\n')
    .at(-1)!;
  if (NOBODY.test(user) || !STARTS_PATH.test(before) || /\bexample:|e\.g\./i.test(before)) return false;
  if (ANYONE.test(user) && (role === 'doc' || /^\s*(?:\*|#)|\/\/ |placeholder/i.test(before))) return false;
  if (isMarkdown(file) && SAMPLE_OUTPUT.test(before) && readMarkdown(text).prose[index] === ' ') return false;
  return !path.startsWith('/home') || ON_DISK.test(text.slice(index, index + 200));
}

export const personalPath: Rule = {
  id: 'exposure/personal-path',
  severity: 'warning',
  summary: "An absolute path into somebody's home folder.",
  reason:
    'It works on one machine only, and gives away a user name. Exempt: placeholders such as `/home/user/`, the ' +
    'accounts of CI runners and containers, URL paths, sample output in documents, and tests. Each file is reported once.',
  roles: [...PRODUCTION, 'config', 'migration', 'doc', 'other'],
  read(context) {
    const { file, text, report } = context;
    if (!text.includes('Users') && !text.includes('/home/')) return;
    if (/(?:^|\/)(?:__)?tests?(?:__)?\/|Dockerfile|compose|devcontainer/i.test(file)) return;
    const isAboutContainers = /docker/i.test(file) || /docker/i.test(text);
    const paths = [...text.matchAll(HOME)].filter(
      (match) => isPersonal(context, match) && !(isAboutContainers && match[0].startsWith('/home')),
    );
    const [first] = paths;
    if (!first) return;
    report({
      at: { start: first.index, end: first.index + first[0].length },
      identity: 'home',
      message: `This is a path into one person's home folder${paths.length > 1 ? `, the first of ${paths.length} in the file` : ''}.`,
      fix: 'Make it relative to the repository, or build it from the home folder or a setting at run time.',
    });
  },
};
