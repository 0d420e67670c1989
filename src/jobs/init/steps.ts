import type { InitStep } from './step.ts';
import { workflowsStep } from './workflows.ts';

/** In the order they run. */
export const initSteps: InitStep[] = [workflowsStep];
