import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { GapSummary } from '../../model/gaps/summary.ts';
import { count, listOf } from '../../model/words.ts';
import { hookFile, isActiveHook } from '../../workspace/git-hooks.ts';
import type { Lesson } from '../../workspace/lessons.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';
import { CLAUDE_HOOKS, CLAUDE_SETTINGS, hasClaudeHook } from '../init/steps/claude.ts';

/** What is set up to guide and check an agent, each as the files that show it. */
export interface Wiring {
  guides: string[];
  /** Files that say a commit is to be linted. */
  lintDeclared: string[];
  /** Git has an executable pre-commit hook, of whatever content. */
  hookActive: boolean;
  /** CI settings that run entropy, and those that run any check. */
  ciWithEntropy: string[];
  ci: string[];
}

export interface Rating {
  level: 0 | 1 | 2 | 3;
  name: string;
  evidence: string[];
  next: string;
}

const GUIDE =
  /^((\.claude\/)?claude\.md|agents\.md|gemini\.md|\.cursorrules|\.cursor\/rules\/.*|\.github\/copilot-instructions\.md)$/i;
const CI =
  /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci\/config\.yml|azure-pipelines\.yml|Jenkinsfile|\.ci\/[^/]+|\.buildkite\/.*)$/;
const HOOK_SETTINGS =
  /^(\.husky\/pre-commit|(\.config\/|\.)?lefthook\.\w+|\.?simple-git-hooks\.\w+|\.pre-commit-config\.yaml|\.?lint-?staged.*)$/;
const RUNS_ENTROPY = /entropy\S*\s+(run|scan|lint|gate)\b|uses:.*entropy/;
const LINTS = /entropy\S*\s+lint\b|id: entropy/;

const withoutComments = (text: string): string => text.replace(/^\s*#.*/gm, '');

/** The events for which Claude Code runs entropy. Its settings are read from disk, since git often ignores them. */
export function readClaudeEvents({ root }: Tree): string[] {
  const texts = [CLAUDE_SETTINGS, '.claude/settings.local.json']
    .map((file) => path.join(root, file))
    .filter(existsSync)
    .map((file) => readFileSync(file, 'utf8'));
  return Object.keys(CLAUDE_HOOKS).filter((event) => texts.some((text) => hasClaudeHook(text, event)));
}

export async function readWiring(tree: Tree): Promise<Wiring> {
  const names = [...tree.files.keys()];
  const filesWith = async (name: RegExp, content: RegExp): Promise<string[]> => {
    const texts = await readTexts(
      tree,
      names.filter((file) => name.test(file)),
    );
    return [...texts].filter(([, text]) => content.test(withoutComments(text))).map(([file]) => file);
  };
  const hook = await hookFile(tree, 'pre-commit');
  const inHook = existsSync(hook) && LINTS.test(withoutComments(readFileSync(hook, 'utf8')));
  return {
    guides: names.filter((file) => GUIDE.test(file)),
    lintDeclared: [
      ...(inHook ? [path.relative(tree.root, hook)] : []),
      ...(await filesWith(HOOK_SETTINGS, LINTS)),
      ...(await filesWith(/^package\.json$/, /entropy lint --staged|"lint-staged"[^}]*entropy lint/)),
    ],
    hookActive: isActiveHook(hook),
    ciWithEntropy: await filesWith(CI, RUNS_ENTROPY),
    ci: await filesWith(CI, /\b(tests?|(es|ox)?lint|(type)?check|tsc|vitest|jest|entropy)\b/),
  };
}

const LEVELS = ['nothing', 'guides', 'sensors', 'closed loop'];

/** Each level needs those below it, and the last needs a record of the loop at work: being installed is not enough. */
export function rateHarness(
  wiring: Wiring & { claudeEvents: string[] },
  lessons: readonly Lesson[],
  gaps: GapSummary | undefined,
): Rating {
  const { guides, hookActive, claudeEvents, ci } = wiring;
  const sensors = [
    ...(hookActive ? ['a pre-commit hook'] : []),
    ...(claudeEvents.includes('PostToolUse') ? ['a lint after each edit'] : []),
    ...ci,
  ];
  const proven = gaps?.gaps.filter((gap) => gap.case).length ?? 0;
  // A lesson that names its gap is written only once that gap is proven, wherever the gaps live.
  const fromGaps = lessons.filter(({ gap }) => gap).length;
  const hasCases = proven + fromGaps > 0;
  const steps = [
    guides.length === 0 &&
      'Write an AGENTS.md that says how to build, test and lay out the code. "entropy init" starts one.',
    sensors.length === 0 && 'Check each change by machine: "entropy init" installs the hooks and the CI workflows.',
    !hasCases &&
      'File the next regression with "entropy gap open", and close it with a proven case: "entropy gap close".',
    lessons.length === 0 && 'Run "entropy run", and merge the lessons that it proposes on entropy/lessons.',
  ];
  const missing = steps.findIndex(Boolean);
  const level = (missing < 0 ? 3 : Math.min(missing, 2)) as Rating['level'];
  const evidence = [
    `Guides: ${listOf(guides, 3) || 'none'}`,
    `Sensors: ${listOf(sensors) || 'none'}`,
    `Loop: ${count(Math.max(proven, fromGaps), 'gap')} closed with proof, ${count(lessons.length, 'lesson')}`,
  ];
  const keepUp = 'Keep it up: "entropy gap list" shows whether fixes and cases come in time.';
  return { level, name: LEVELS[level]!, evidence, next: steps[missing] || keepUp };
}
