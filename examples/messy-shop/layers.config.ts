export default {
  layers: [
    { name: 'types', paths: ['src/types'] },
    { name: 'repo', paths: ['src/repo'] },
    { name: 'service', paths: ['src/service'], fix: 'Services return data. Let the ui layer format it.' },
    { name: 'ui', paths: ['src/ui'] },
  ],
  // A copy of this example is committed just before the run, and new code would otherwise wait a week.
  pullRequests: { waitDays: 0 },
};
