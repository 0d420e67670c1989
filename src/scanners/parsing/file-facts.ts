import type { Settings } from '../../config/schema.ts';
import type { CodeFacts, Links, Mention, Role, Suppression } from '../../model/facts.ts';
import type { Draft } from '../../model/finding.ts';

/** How much is asked of a file: its `links` alone, the rules that `lint` runs too, or all that a `scan` needs. */
export type Depth = 'links' | 'lint' | 'scan';

/** All that is learnt from one file. */
export interface FileFacts {
  role: Role;
  /** For code that parsed. */
  links?: Links;
  code?: CodeFacts;
  mentions?: Mention[];
  /** What looks like an import in a page, or in code that did not parse. */
  specifiers?: string[];
  suppressions?: Suppression[];
  drafts?: Draft[];
  /** By rule id. */
  notes?: Record<string, unknown[]>;
  /** Why it could not be read, as a sentence. */
  problem?: string;
  /** Rules that threw, a sentence each. */
  failures?: string[];
}

export interface Batch {
  settings: Settings;
  depth: Depth;
  /** Many more files will follow. */
  many: boolean;
  files: { file: string; layer: string | undefined; content: Uint8Array }[];
}

export const MAX_FILE_BYTES = 5_000_000;
