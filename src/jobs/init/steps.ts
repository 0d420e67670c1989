import { baselineStep, guideStep, preCommitStep } from './basic-steps.ts';
import { layersStep } from './layers-step.ts';
import { claudeHooksStep, fixReminderStep, issueFormStep } from './gap-steps.ts';
import { gateStep } from './gate.ts';
import type { InitStep } from './step.ts';
import { workflowsStep } from './workflows.ts';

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
