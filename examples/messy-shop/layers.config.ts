export default {
  layers: [
    { name: 'types', paths: ['src/types'] },
    { name: 'repo', paths: ['src/repo'] },
    { name: 'service', paths: ['src/service'], fix: 'Services return data. Let the ui layer format it.' },
    { name: 'ui', paths: ['src/ui'] },
  ],
  custom: [
    {
      id: 'pass-the-time',
      pattern: 'Date.now()',
      severity: 'warning',
      message: 'Code that reads the clock cannot be tested at a chosen time.',
      fix: 'Take the time as an argument.',
    },
    {
      id: 'no-printing',
      pattern: 'console.log($$$)',
      layers: ['types', 'repo', 'service'],
      severity: 'warning',
      message: 'Only the ui layer prints.',
      fix: 'Return the value, or delete the line.',
    },
  ],
  // A copy of this example is committed just before the run, and new code would otherwise wait a week.
  pullRequests: { waitDays: 0 },
};
