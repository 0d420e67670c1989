name: entropy
description: Scan and score a repository, open verified refactor pull requests, and triage harness gaps.
branding:
  icon: trash-2
  color: green

inputs:
  job:
    description: nightly, or triage for harness gaps alone.
    default: nightly
  publish:
    description: Push branches, and open pull requests and issues. With false, nothing leaves the runner.
    default: 'true'
  token:
    description: The token to publish with. Pull requests start CI by themselves only if it is not the default one.
    default: ${{ github.token }}
  path:
    description: The checkout, with its full history and, for the nightly job, its dependencies installed.
    default: .

outputs:
  report:
    description: The path of the HTML report. Empty when nothing changed since the last run.
    value: ${{ steps.entropy.outputs.report }}
  sarif:
    description: The path of the SARIF file. Empty when nothing changed since the last run.
    value: ${{ steps.entropy.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Build entropy
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run build
    - id: entropy
      name: Run entropy
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        JOB: ${{ inputs.job }}
        PUBLISH: ${{ inputs.publish }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        out=$(mktemp -d "$RUNNER_TEMP/entropy.XXXXXX")
        case "$JOB" in
          nightly) set -- run --summary "$GITHUB_STEP_SUMMARY" --report "$out/report.html" --sarif "$out/entropy.sarif" ;;
          triage) set -- gap triage ;;
          *) echo '::error::The input job must be nightly or triage.'; exit 2 ;;
        esac
        case "$PUBLISH" in
          true) set -- "$@" --publish ;;
          false) ;;
          *) echo '::error::The input publish must be true or false.'; exit 2 ;;
        esac
        node "$GITHUB_ACTION_PATH/dist/entropy.cjs" "$@"
        if [ -f "$out/report.html" ]; then echo "report=$out/report.html" >> "$GITHUB_OUTPUT"; fi
        if [ -f "$out/entropy.sarif" ]; then echo "sarif=$out/entropy.sarif" >> "$GITHUB_OUTPUT"; fi
