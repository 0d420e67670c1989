import type { Settings } from '../config/schema.ts';
import { askOnce } from '../workspace/child.ts';
import type { Repository } from '../workspace/git.ts';

export interface ExampleCheck {
  /** As in findings: `custom/ID`. */
  rule: string;
  examples: number;
  /** A sentence for each example that the rule gets wrong. */
  problems: string[];
}

/** Runs each house rule on its `valid` and `invalid` examples, in a child process since visitors are the user's code. */
export async function checkExamples({ root }: Repository, settings: Settings): Promise<ExampleCheck[]> {
  if (settings.custom.length === 0) return [];
  return askOnce<Settings, ExampleCheck[]>('examples', settings, {
    cwd: root,
    timeoutSeconds: settings.timeoutSeconds,
  });
}
