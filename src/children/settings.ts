import type { Settings, SettingsSource } from '../config/schema.ts';
import { serve } from '../workspace/child.ts';
import { evaluateSettings } from '../workspace/evaluate-settings.ts';

serve(async (source: SettingsSource): Promise<Settings> => {
  let hasFunctions = false;
  const json = JSON.stringify(await evaluateSettings(source), (_key, value: unknown) => {
    hasFunctions ||= typeof value === 'function';
    return typeof value === 'function' ? true : value;
  });
  return { ...(JSON.parse(json) as Settings), source: hasFunctions ? source : undefined };
});
