import type { HouseRuleConfig } from './config/house-rules.ts';
import type { Config } from './config/schema.ts';
import type { ScanResult } from './model/scan-result.ts';

export type { Config, HouseRuleConfig };
export type { HouseContext, HouseReport, Visitor } from './model/rule.ts';
export type { Diagnostic, Finding, Severity } from './model/finding.ts';
export type { ScanResult };

/** Gives `layers.config.ts` its types. */
export function defineConfig(config: Config): Config {
  return config;
}

/** Scans the working tree of the repository that holds `dir`. The result is what `entropy scan --format json` prints. */
export async function scan(dir = '.', options: { cache?: boolean } = {}): Promise<ScanResult> {
  const [{ openRepository }, { scanRepository }] = await Promise.all([
    import('./workspace/git.ts'),
    import('./scanners/scan.ts'),
  ]);
  return scanRepository(await openRepository(dir), options);
}

/** Gives a house rule its types, down to the nodes that its visitor is handed. */
export function defineRule(rule: HouseRuleConfig): HouseRuleConfig {
  return rule;
}
