import type { InitStep } from './step.ts';

/** In the order they run. */
export const initSteps: InitStep[] = [];
