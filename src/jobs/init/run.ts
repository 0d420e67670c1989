import { didYouMean } from '../../config/problems.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import { formatOwnFiles } from '../../workspace/formatters.ts';
import type { Repository } from '../../workspace/git.ts';
import { workingTree } from '../../workspace/tree.ts';
import type { InitStep } from './step.ts';
import { initSteps } from './steps.ts';
import { applyWrite, planWrites } from './writes.ts';

export interface InitChoices {
  only?: string[];
  with?: string[];
  skip?: string[];
  dryRun?: boolean;
}

export interface InitDialog {
  progress(step: string): void;
  show(text: string): void;
  confirm(question: string, suggested: boolean): Promise<boolean>;
}

export interface StepOutcome {
  step: string;
  outcome: 'written' | 'planned' | 'unchanged' | 'declined' | 'failed';
  files: string[];
  /** What is left for the user to do. */
  next: string[];
  found?: string;
  error?: string;
}

function chosenSteps({ only, with: added = [], skip = [] }: InitChoices): InitStep[] {
  const names = initSteps.map(({ name }) => name);
  const unknown = [...(only ?? []), ...added, ...skip].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new UserError(
      `There is no step "${unknown}".${didYouMean(unknown, names)} The steps are ${names.join(', ')}.`,
    );
  }
  return initSteps.filter(({ name }) => (!only || [...only, ...added].includes(name)) && !skip.includes(name));
}

async function runStep(
  step: InitStep,
  repository: Repository,
  choices: InitChoices,
  dialog: InitDialog,
): Promise<Partial<StepOutcome>> {
  const context = { tree: await workingTree(repository), progress: dialog.progress };
  const { changes, found, next = [] } = await step.plan(context);
  const writes = planWrites(repository, changes);
  if (found) dialog.show(found);
  if (writes.length === 0) return { outcome: 'unchanged', found };

  const files = writes.map(({ file }) => file);
  const named = [...(choices.only ?? []), ...(choices.with ?? [])].includes(step.name);
  const suggested = named || ((await step.suggested?.(context)) ?? true);
  if (!(await dialog.confirm(`${step.question} (${files.join(', ')})`, suggested)))
    return { outcome: 'declined', found };
  for (const write of writes) {
    if (!choices.dryRun) applyWrite(repository, write);
    const [planned, done] = write.isNew ? ['Would write', 'Wrote'] : ['Would add to', 'Added to'];
    dialog.show(`${choices.dryRun ? planned : done} ${write.file}`);
  }
  return { outcome: choices.dryRun ? 'planned' : 'written', files, found, next };
}

/** Runs each step in turn. One that fails does not stop the others, and a second run finishes the job. */
export async function runInit(
  repository: Repository,
  choices: InitChoices,
  dialog: InitDialog,
): Promise<StepOutcome[]> {
  const outcomes: StepOutcome[] = [];
  const before = await workingTree(repository);
  for (const step of chosenSteps(choices)) {
    const outcome = await runStep(step, repository, choices, dialog).catch((error: unknown) => {
      // Without sources or readable settings, the later steps would set up checks that can only fail.
      if (step === initSteps[0]) throw error;
      return { error: messageOf(error) };
    });
    outcomes.push({ step: step.name, outcome: 'failed', files: [], next: [], ...outcome });
  }
  const after = await workingTree(repository);
  const created = outcomes
    .flatMap(({ files }) => files)
    .filter((file) => after.files.has(file) && !before.files.has(file));
  await formatOwnFiles(after, created);
  return outcomes;
}
