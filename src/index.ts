import type { Config } from './config/schema.ts';

export type { Config };
export type { Diagnostic, Finding, Severity } from './model/finding.ts';
export type { ScanResult } from './model/scan-result.ts';

/** Gives `layers.config.ts` its types. */
export function defineConfig(config: Config): Config {
  return config;
}
