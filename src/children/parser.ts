// Parsing happens here because deep nesting can crash the parser's process, and because house rules are the user's code.
import type { Settings } from '../config/schema.ts';
import { examineBatch } from '../scanners/parsing/examine-batch.ts';
import type { Batch } from '../scanners/parsing/file-facts.ts';
import { serve } from '../workspace/child.ts';

let withFunctions: Settings | undefined;

serve(async (batch: Batch): Promise<string[]> => {
  const { source } = batch.settings;
  if (source) withFunctions ??= await (await import('../workspace/evaluate-settings.ts')).evaluateSettings(source);
  return examineBatch({ ...batch, settings: withFunctions ?? batch.settings });
});
