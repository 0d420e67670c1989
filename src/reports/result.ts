import type { Tree } from '../workspace/tree.ts';
import { renderAnnotations } from './findings/annotations.ts';
import { renderCompact } from './findings/compact.ts';
import type { Result } from './findings/overview.ts';

export const RESULT_FORMATS = ['text', 'json', 'sarif', 'github', 'markdown', 'compact'] as const;

export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface RenderOptions {
  /** The files that were judged, for code frames. */
  tree: Tree;
  color?: boolean;
  /** Lifts the cap on each rule's findings. JSON, SARIF and annotations have none. */
  all?: boolean;
}

/** The result of `scan` or `lint` as text. A format that needs a library loads it only when asked for. */
export async function renderResult(result: Result, format: ResultFormat, options: RenderOptions): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./findings/terminal.ts')).renderTerminal(result, options.tree, options);
    case 'json':
      return JSON.stringify(result, null, 2);
    case 'sarif':
      return (await import('./findings/sarif.ts')).renderSarif(result, options.tree);
    case 'github':
      return renderAnnotations(result);
    case 'markdown':
      return (await import('./findings/markdown.ts')).renderMarkdown(result, options);
    case 'compact':
      return renderCompact(result, options);
  }
}
