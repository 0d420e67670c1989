import { isOnPath } from '../../../workspace/package-manager.ts';
import { gitHookPlan } from '../git-hooks.ts';
import { entropyCommand } from '../hook-script.ts';
import type { InitStep } from '../step.ts';

export const preCommitStep: InitStep = {
  name: 'pre-commit',
  question: 'Lint each commit?',
  async plan({ tree }) {
    const plan = await gitHookPlan(tree, 'pre-commit', 'lint --staged');
    // npx puts entropy on PATH only for as long as it runs.
    const missing =
      entropyCommand(tree) === 'entropy' && (!isOnPath('entropy') || process.env['npm_command'] === 'exec');
    const install = 'Add entropy-gc to the dev dependencies: the pre-commit hook fails where entropy is not installed.';
    return { ...plan, next: [...(missing ? [install] : []), ...(plan.next ?? [])] };
  },
};

export const fixReminderStep: InitStep = {
  name: 'fix-reminder',
  question: 'After a "fix:" commit, ask for its test case and its lesson?',
  plan: ({ tree }) => gitHookPlan(tree, 'post-commit', 'hook post-commit'),
};
