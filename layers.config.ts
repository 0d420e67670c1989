const folders = [
  'model',
  'config',
  'workspace',
  'rules',
  'scanners',
  'refactors',
  'reports',
  'store',
  'github',
  'jobs',
  'scheduler',
  'children',
  'cli',
];

const packages: Record<string, string[]> = {
  github: ['@octokit/*'],
  scheduler: ['node-cron', 'bullmq', 'ioredis'],
};

// A folder imports only from those before it. docs/architecture.md gives each one's job.
export default {
  layers: folders.map((name) => ({ name, paths: [`src/${name}/**`], packages: packages[name] ?? [] })),
  // The example is messy on purpose.
  ignore: ['examples/messy-shop'],
};
