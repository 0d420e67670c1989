// knip's API has no way to stop once the entry points are known, or to read configs without running them. We reach
// into its modules for that, which is why its version is pinned. These are the parts that we use.

declare module 'knip/dist/util/create-options.js' {
  export interface Options {
    includedIssueTypes: Record<string, boolean>;
    rules: Record<string, string>;
    tags: [included: string[], excluded: string[]];
    parsedConfig: { ignoreIssues?: Record<string, string[]>; ignoreExportsUsedInFile?: unknown };
  }
  export function createOptions(options: { cwd: string; isShowProgress: boolean }): Promise<Options>;
}

declare module 'knip/dist/run.js' {
  import type { Options } from 'knip/dist/util/create-options.js';

  export function run(options: Options): Promise<{
    results: {
      issues: Record<string, Record<string, Record<string, { filePath: string; symbol: string }>>>;
      includedWorkspaceDirs: string[];
    };
  }>;
}

declare module 'knip/dist/ProjectPrincipal.js' {
  export class ProjectPrincipal {
    entryPaths: Set<string>;
    paths: Map<string, Record<string, string[]>>;
    walkAndAnalyze(): Promise<void>;
  }
}

declare module 'knip/dist/util/jiti.js' {
  export function getJiti(): { import(file: string, options: unknown): Promise<unknown> };
}
