import { GATE_CHECKS } from '../../../model/gate.ts';
import { literalGlob } from '../../../workspace/globs.ts';
import { CONTRACT_FILE } from '../../../workspace/risk-policy.ts';
import { roleByPath } from '../../../workspace/roles.ts';
import type { Tree } from '../../../workspace/tree.ts';
import { newFile, type InitStep } from '../step.ts';
import { CHECKOUT, entropyInWorkflow, installSteps, setUpNode } from '../workflow-parts.ts';
import { workflowsStep } from './workflows.ts';

const SCAN_WORKFLOW = 'entropy gate scan';

/** Folders whose faults cost money, data or access. */
const RISKY_FOLDER =
  /^(?:[^/]+\/)*?(?:auth|authentication|authorization|security|billing|payments?|migrations|terraform)(?=\/)/i;

function starterContract(tree: Tree): string {
  const files = [...tree.files.keys()].filter(
    (file) => !['test', 'fixture', 'example', 'doc', 'vendored'].includes(roleByPath(file)),
  );
  const folders = new Set(files.flatMap((file) => RISKY_FOLDER.exec(file)?.[0] ?? []));
  const contract = {
    $schema: './node_modules/entropy-gc/risk-policy.schema.json',
    version: '1',
    riskTierRules: {
      high: [...folders].sort().map((folder) => `${literalGlob(folder)}/**`),
      low: ['**'],
    },
    mergePolicy: { high: { requiredChecks: [], requireApproval: true }, low: { requiredChecks: [] } },
  };
  return `${JSON.stringify(contract, null, 2)}\n`;
}

async function scanWorkflow(tree: Tree): Promise<string> {
  const checkout = `${CHECKOUT}\n          ref: \${{ github.event.pull_request.head.sha }}`;
  return `# The first half of the gate. Scanning runs the pull request's configs, so this has no write token and no secret.
# entropy-gate.yml publishes the result.
name: ${SCAN_WORKFLOW}

on:
  pull_request:
    types: [opened, reopened, synchronize, edited]
  pull_request_review:
    types: [submitted, dismissed]

permissions: {}

concurrency:
  group: entropy-gate-scan-\${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # Costly jobs added here with "needs: scan" run only for changes that pass.
  # One that captures evidence uploads the manifest's folder as the artifact entropy-evidence.
  scan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
${[checkout, await setUpNode(tree), ...(await installSteps(tree))].join('\n')}
      - name: Scan the change
        run: ${entropyInWorkflow()} gate --base "origin/$BASE" --save-scan "$RUNNER_TEMP/scan.json"
        env:
          BASE: \${{ github.event.pull_request.base.ref }}
      - if: \${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: entropy-gate-scan
          path: \${{ runner.temp }}/scan.json
          overwrite: true
`;
}

async function publishWorkflow(tree: Tree): Promise<string> {
  const gate = `${entropyInWorkflow()} gate --pr "$PULL" --publish --scan "$RUNNER_TEMP/scan/scan.json"`;
  return `# The second half of the gate. It always runs as the default branch has it, checks out no pull request,
# and reads the scan as data. Make the check ${GATE_CHECKS.merge} required in the branch's rules.
name: entropy gate

on:
  workflow_run:
    workflows: [${SCAN_WORKFLOW}]
    types: [completed]

permissions: {}

jobs:
  publish:
    if: github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    concurrency:
      group: entropy-gate-\${{ github.event.workflow_run.head_repository.full_name }}-\${{ github.event.workflow_run.head_branch }}
      cancel-in-progress: true
    permissions:
      actions: read # the scan's artifacts
      checks: write
      contents: write # GitHub asks this for resolving a thread
      pull-requests: write
      statuses: read
    steps:
${CHECKOUT}
${await setUpNode(tree)}
      # The number comes from GitHub, never from an artifact, which the pull request could have written.
      - id: pull
        name: Find the pull request
        run: |
          number=$(gh api --paginate "repos/$GITHUB_REPOSITORY/pulls?per_page=100" \\
            --jq '.[] | select(.head.sha == env.HEAD) | .number')
          echo "number=$(head -n 1 <<< "$number")" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: \${{ github.token }}
          HEAD: \${{ github.event.workflow_run.head_sha }}
${download('entropy-gate-scan', 'scan')}
${download('entropy-evidence', 'evidence')}
${stage('Preflight', "steps.pull.outputs.number != ''", gate)}
${stage('Merge gate', "${{ !cancelled() && steps.pull.outputs.number != '' }}", `${gate}\n          --merge --wait 45 --evidence "$RUNNER_TEMP/evidence"`)}
`;
}

/** The gate itself refuses a change whose artifact is missing, and says so on the pull request. */
function download(name: string, folder: string): string {
  return `      - uses: actions/download-artifact@v7
        continue-on-error: true
        with:
          name: ${name}
          path: \${{ runner.temp }}/${folder}
          run-id: \${{ github.event.workflow_run.id }}
          github-token: \${{ github.token }}`;
}

function stage(name: string, condition: string, command: string): string {
  return `      - name: ${name}
        if: ${condition}
        run: >-
          ${command}
        env:
          GITHUB_TOKEN: \${{ github.token }}
          PULL: \${{ steps.pull.outputs.number }}`;
}

export const gateStep: InitStep = {
  name: 'gate',
  question: 'Gate pull requests by a risk contract?',
  suggested: workflowsStep.suggested,
  async plan({ tree }) {
    return {
      changes: [
        newFile(CONTRACT_FILE, starterContract(tree)),
        newFile('.github/workflows/entropy-gate-scan.yml', await scanWorkflow(tree)),
        newFile('.github/workflows/entropy-gate.yml', await publishWorkflow(tree)),
      ],
      next: [
        `Name your risky paths and required checks in ${CONTRACT_FILE}, and require the check ${GATE_CHECKS.merge} on GitHub.`,
      ],
    };
  },
};
