// Measures the fleet against GitHub's stand-in and a redis-server of its own. Needs Linux and a build.
//   node bench/fleet.mjs rate [REPOSITORIES]   one worker's repositories an hour: changed, unchanged and triage
//   node bench/fleet.mjs soak [REPOSITORIES]   two workers, with a kill, an emptied Redis and refused requests
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createJiti } from 'jiti';

const jiti = createJiti(import.meta.url);
const support = (name) => jiti.import(`../tests/support/${name}.ts`);
process.on('exit', (await support('scratch')).default());

/** Of a process and of all the children that it has waited for. Linux counts in hundredths of a second. */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((total, ticks) => total + Number(ticks), 0) / 100;
}

async function rate(size = 10) {
  const fleet = await (await support('fleet/fleet')).startFleet();
  const worker = fleet.worker('worker');
  const each = (total) => Number((total / size).toFixed(1));

  async function round(outcome, settings, ...flags) {
    const before = { jobs: worker.logged('job ended').length, cpu: cpuSeconds(worker.child.pid) };
    await fleet.registrar({ discover: true, ...settings }, '--publish', '--once', ...flags).done;
    await worker.waitFor('job ended', {}, before.jobs + size);
    const jobs = worker.logged('job ended').slice(before.jobs, before.jobs + size);
    for (const job of jobs) assert.equal(job.outcome, outcome, job.error);
    const seconds = (Date.parse(jobs.at(-1).time) - Date.parse(jobs[0].time)) / 1000 + jobs[0].seconds;
    const requests = fleet.hub.requests.splice(0).filter(({ operation }) => !/^(git|apps)\//.test(operation));
    return {
      'repositories an hour': Math.round((size * 3600) / seconds),
      'wall s': each(seconds),
      'CPU s': each(cpuSeconds(worker.child.pid) - before.cpu),
      requests: each(requests.length),
      writes: each(requests.filter(({ write }) => write).length),
    };
  }

  try {
    const hosted = fleet.hostMany(size);
    await worker.waitFor('worker ready');
    const first = await round('done', {}, '--now');
    for (const repository of hosted) {
      const clone = fleet.hub.clone(repository);
      clone.commit({ 'src/greet.js': 'export function greet(name) {\n  return `Hi, ${name}`;\n}\n' });
      clone.git('push', '-q', repository.dir, 'main');
    }
    const changed = await round('done', {}, '--now');
    const unchanged = await round('unchanged', {}, '--now');
    const triage = await round('done', { cron: 'off', triageCron: '* * * * * *' });
    console.table({ first, changed, unchanged, triage });
  } finally {
    await fleet.close();
  }
}

async function soak(size = 200) {
  const { soak: run, survived } = await support('fleet/soak');
  const started = performance.now();
  const { injected, attempts, ...outcome } = await run(size, { leaseSeconds: 30, progress: console.error });
  console.log({ ...outcome, injected, attempts, minutes: Number(((performance.now() - started) / 60_000).toFixed(1)) });
  assert.deepEqual(outcome, survived(size));
}

const [mode, size] = process.argv.slice(2);
const measure = { rate, soak }[mode];
assert(measure, 'Usage: node bench/fleet.mjs rate|soak [REPOSITORIES]');
await measure(size && Number(size));
