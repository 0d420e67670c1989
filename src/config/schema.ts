import { z } from 'zod';
import { duplicatesSchema } from './duplicates.ts';
import { gapsSchema } from './gaps.ts';
import { gateSchema } from './gate.ts';
import { checkLayerNames, houseRulesSchema } from './house-rules.ts';
import { limitsSchema } from './limits.ts';
import { pullRequestsSchema } from './pull-requests.ts';
import { refactorsSchema } from './refactors.ts';
import { remediateSchema } from './remediate.ts';
import { scoreSchema } from './score.ts';
import { severityOrOff, texts } from './values.ts';

const layerSchema = z.strictObject({
  name: z.string().min(1),
  paths: texts,
  /** Packages that only this layer may import. */
  packages: texts.default([]),
  /** Shown when a file of this layer breaks the order. */
  fix: z.string().optional(),
});

const sections = z.strictObject({
  /** A file may import its own layer and earlier ones. */
  layers: z
    .array(layerSchema)
    .refine((layers) => new Set(layers.map(({ name }) => name)).size === layers.length, 'Two layers have one name')
    .default([]),
  /** Folders that reach one another only through their index file. */
  domains: texts.default([]),
  /** Files open to every layer and domain. */
  providers: texts.default([]),
  /** Files loaded in ways that nothing in the repository shows. */
  entries: texts.default([]),
  /** Files that get no findings. What they import stays alive. */
  ignore: texts.default([]),
  /** Severity by rule id, or by family as in `design/*`. */
  rules: z.record(z.string(), severityOrOff).default({}),
  limits: limitsSchema,
  custom: houseRulesSchema,
  /** Commands that verify a change. Default: the type check and tests in package.json. */
  verify: texts.optional(),
  /** Environment variables that the repository's code may see, beyond the built-in allow-list. */
  env: texts.default([]),
  /** The limit for each command or tool that runs the repository's code. */
  timeoutSeconds: z.number().positive().max(86_400).default(900),
  duplicates: duplicatesSchema,
  refactors: refactorsSchema,
  pullRequests: pullRequestsSchema,
  score: scoreSchema,
  gaps: gapsSchema,
  gate: gateSchema,
  remediate: remediateSchema,
});

export const settingsSchema = sections.superRefine(checkLayerNames);

/** The text of the settings file and of the files that it imports. */
export interface SettingsSource {
  file: string;
  texts: Record<string, string>;
  /** They import no package and read nothing else, so the same texts give the same settings. */
  pure: boolean;
}

/** Settings with every default filled in. They cross processes as JSON, where a function becomes `true`. */
export type Settings = z.output<typeof settingsSchema> & {
  /** Kept when the settings hold functions, so that the parsing process can load them again. */
  source?: SettingsSource;
};

/** What `layers.config.ts` exports. */
export type Config = z.input<typeof settingsSchema>;
