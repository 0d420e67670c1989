import { baselineStep } from './steps/baseline.ts';
import { claudeHooksStep } from './steps/claude.ts';
import { fixReminderStep, preCommitStep } from './steps/commit-hooks.ts';
import { guideStep } from './steps/guide.ts';
import { issueFormStep } from './steps/issue-form.ts';
import { layersStep } from './steps/layers.ts';
import { gateStep } from './steps/gate.ts';
import type { InitStep } from './step.ts';
import { workflowsStep } from './steps/workflows.ts';

/** In the order they run. The baseline comes last, so that it covers what the others wrote. */
export const initSteps: InitStep[] = [
  layersStep,
  guideStep,
  preCommitStep,
  fixReminderStep,
  claudeHooksStep,
  workflowsStep,
  issueFormStep,
  gateStep,
  baselineStep,
];
