import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UserError } from '../../../model/errors.ts';
import type { Flow } from './manifest.ts';

/** A flow before its artifacts are stored. Each is a file, or content that the report holds itself. */
export interface CapturedFlow extends Omit<Flow, 'artifacts'> {
  artifacts: ({ name: string; file: string } | { name: string; content: Buffer })[];
}

const testSchema = z.object({
  status: z.string(),
  expectedStatus: z.string(),
  annotations: z.array(z.object({ type: z.string(), description: z.string().optional() })).default([]),
  results: z.array(
    z.looseObject({
      attachments: z.array(z.object({ name: z.string(), path: z.string().optional(), body: z.string().optional() })),
    }),
  ),
});

const suiteSchema = z.object({
  specs: z.array(z.object({ title: z.string(), tests: z.array(testSchema) })),
  get suites(): z.ZodOptional<z.ZodArray<typeof suiteSchema>> {
    return z.array(suiteSchema).optional();
  },
});

const reportSchema = z.object({
  config: z.object({
    metadata: z.object({ gitCommit: z.object({ hash: z.string() }).optional() }).optional(),
  }),
  suites: z.array(suiteSchema),
  errors: z.array(z.unknown()).default([]),
  stats: z.object({ startTime: z.iso.datetime() }),
});

type Test = z.output<typeof testSchema>;
type Suite = z.output<typeof suiteSchema>;

/** Playwright calls a test marked `fail` "expected" when it fails, and one that needed a retry "flaky". */
function statusOf({ status, expectedStatus }: Test): string {
  if (status === 'flaky' || status === 'skipped') return status;
  return status === 'expected' && expectedStatus === 'passed' ? 'passed' : 'failed';
}

function toFlow(title: string, test: Test, startedAt: string): CapturedFlow {
  const noted = (type: string): string | undefined =>
    test.annotations.find((note) => note.type.toLowerCase() === type)?.description;
  const attachments = test.results.at(-1)?.attachments ?? [];
  const outcome = { name: 'result.json', content: Buffer.from(JSON.stringify({ title, ...test }, null, 2)) };
  const artifacts = attachments.map(({ name, path, body = '' }) =>
    path ? { name: path, file: path } : { name, content: Buffer.from(body, 'base64') },
  );
  return {
    name: noted('flow') ?? title,
    status: statusOf(test),
    entrypoint: noted('entrypoint'),
    account: noted('account'),
    startedAt,
    artifacts: [outcome, ...artifacts],
  };
}

function flowsOf(suite: Suite, startedAt: string): CapturedFlow[] {
  return [
    ...suite.specs.flatMap(({ title, tests }) => tests.map((test) => toFlow(title, test, startedAt))),
    ...(suite.suites ?? []).flatMap((inner) => flowsOf(inner, startedAt)),
  ];
}

function readReport(file: string): z.output<typeof reportSchema> {
  const remedy = 'Write one with "PLAYWRIGHT_JSON_OUTPUT_NAME=FILE playwright test --reporter=json".';
  if (!existsSync(file)) throw new UserError(`There is no report at ${file}. ${remedy}`);
  try {
    return reportSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'its fields differ' : messageOf(error);
    throw new UserError(`${file} is not a JSON report of Playwright (${cause}). ${remedy}`);
  }
}

/** One flow for each test and browser, and the commit that Playwright saw, if it recorded one. */
export function readPlaywrightReport(file: string): { flows: CapturedFlow[]; startedAt: Date; commit?: string } {
  const { config, suites, errors, stats } = readReport(file);
  const flows = suites.flatMap((suite) => flowsOf(suite, stats.startTime));
  if (flows.length === 0) throw new UserError(`${file} holds no test. Check Playwright's own output.`);
  return {
    // An error outside the tests, as in a global teardown, fails the whole run.
    flows: errors.length > 0 ? flows.map((flow) => ({ ...flow, status: 'failed' })) : flows,
    startedAt: new Date(stats.startTime),
    commit: config.metadata?.gitCommit?.hash,
  };
}
