import { hashOf } from '../../../model/hash.ts';
import { tryGit } from '../../../workspace/git.ts';
import type { Tree } from '../../../workspace/tree.ts';
import { newFile, type InitStep } from '../step.ts';
import { CHECKOUT, entropyInWorkflow, installSteps, setUpNode } from '../workflow-parts.ts';

function appToken(...permissions: string[]): string {
  return `      # Pull requests opened with the default token do not start CI by themselves; those of a GitHub App do.
      # To use one, set the variable ENTROPY_APP_ID and the secret ENTROPY_APP_KEY.
      - id: app
        if: vars.ENTROPY_APP_ID != ''
        uses: actions/create-github-app-token@v2
        with:
          app-id: \${{ vars.ENTROPY_APP_ID }}
          private-key: \${{ secrets.ENTROPY_APP_KEY }}
${permissions.map((permission) => `          permission-${permission}`).join('\n')}`;
}

const TOKEN = `        env:
          GITHUB_TOKEN: \${{ steps.app.outputs.token || github.token }}`;

async function nightlyWorkflow(tree: Tree, minute: number): Promise<string> {
  const steps = [
    CHECKOUT,
    await setUpNode(tree),
    ...(await installSteps(tree)),
    appToken('contents: write', 'issues: write', 'pull-requests: write'),
  ];
  return `# Each night: scan, score, open verified refactor pull requests, and triage harness gaps.
name: entropy

on:
  schedule:
    - cron: '${minute} 3 * * *'
  workflow_dispatch:

permissions: {}

# Shared with entropy-triage.yml, as both write to the same issues.
concurrency:
  group: entropy
  cancel-in-progress: false

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # the entropy/* branches and entropy-state
      issues: write # the dashboard and harness gaps
      pull-requests: write
      security-events: write # the SARIF upload
      actions: read # the SARIF upload, in a private repository
    steps:
${steps.join('\n')}
      - name: Run entropy
        run: >-
          ${entropyInWorkflow()} run --publish
          --summary "$GITHUB_STEP_SUMMARY" --report entropy-report.html --sarif entropy.sarif
${TOKEN}
      # A night without changes has no scan, and so writes neither file.
      - if: \${{ !cancelled() && hashFiles('entropy-report.html') != '' }}
        uses: actions/upload-artifact@v6
        with:
          name: entropy-report
          path: entropy-report.html
      - if: hashFiles('entropy.sarif') != ''
        uses: github/codeql-action/upload-sarif@v4
        # Code scanning is not switched on in every repository.
        continue-on-error: true
        with:
          sarif_file: entropy.sarif
          category: entropy
`;
}

async function triageWorkflow(tree: Tree, minute: number): Promise<string> {
  const steps = [CHECKOUT, await setUpNode(tree), appToken('contents: write', 'issues: write', 'pull-requests: read')];
  return `# Sets severity, owner and due dates when a harness gap changes, and watches its SLA between the nightly runs.
name: entropy triage

on:
  issues:
    types: [opened, edited, labeled, unlabeled, closed, reopened]
  schedule:
    - cron: '${minute} 9,15,21 * * *'
  workflow_dispatch:

permissions: {}

jobs:
  triage:
    if: github.event_name != 'issues' || contains(github.event.issue.labels.*.name, 'harness-gap')
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Shared with entropy.yml. It is set on the job so that other issues take no place in the queue.
    concurrency:
      group: entropy
      cancel-in-progress: false
    permissions:
      contents: write # entropy-state
      issues: write
      pull-requests: read
    steps:
${steps.join('\n')}
      - name: Triage harness gaps
        run: ${entropyInWorkflow()} gap triage --publish
${TOKEN}
`;
}

const originOf = (tree: Tree): Promise<string | undefined> =>
  tryGit(tree.root, ['config', '--get', 'remote.origin.url']);

export const workflowsStep: InitStep = {
  name: 'workflows',
  question: 'Run entropy each night, and triage gaps, in GitHub Actions?',
  async suggested({ tree }) {
    const origin = await originOf(tree);
    return !origin || /github/i.test(origin) || [...tree.files.keys()].some((file) => file.startsWith('.github/'));
  },
  async plan({ tree }) {
    // GitHub delays and drops runs at the busy start of an hour.
    const minute = 5 + (parseInt(hashOf(await originOf(tree)).slice(0, 4), 16) % 50);
    return {
      changes: [
        newFile('.github/workflows/entropy.yml', await nightlyWorkflow(tree, minute)),
        newFile('.github/workflows/entropy-triage.yml', await triageWorkflow(tree, minute)),
      ],
      next: [
        'On GitHub, under Settings, Actions, General, tick "Allow GitHub Actions to create and approve pull requests".',
      ],
    };
  },
};
