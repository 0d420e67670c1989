// Fails `entropy run --publish` at each of its writes in turn, and compares where that ends with a clean run.
// Usage: npm run build && node bench/faults.mjs [kill] [502] [drop]
import { createJiti } from 'jiti';

const jiti = createJiti(import.meta.url);
const support = (name) => jiti.import(`../tests/support/${name}.ts`);
process.on('exit', (await support('scratch')).default());
const { app, makeRepo, startEntropy } = await support('repo');
const { startGitHub } = await support('github/server');
const { visibleState } = await support('github/visible-state');

const hub = await startGitHub();
hub.setTime(new Date());
const repo = makeRepo({
  'package.json': app({ main: 'src/index.js' }),
  'layers.config.ts': "export default { verify: 'node src/index.js' };\n",
  CODEOWNERS: `* @${hub.account('maintainer').login}\n`,
  'src/index.js': "import { b } from './b.js';\n\nexport const a = () => b();\n",
  'src/b.js': "import { a } from './index.js';\n\nexport const b = () => a();\n",
  'src/dead.js': 'export const dead = 1;\n',
});

/** Runs on a new copy of the repository, with the fault at that write. A killed run is followed by another. */
async function publish(fault, at) {
  const hosted = hub.host(repo, `acme/${fault}-${at}`);
  const start = () => startEntropy(['run', '--publish'], { cwd: clone.dir, env: hub.env() });
  const clone = hub.clone(hosted);
  const writes = [];
  let run = start();
  hub.fault = ({ write, operation }) => {
    if (!write || writes.push(operation) !== at) return undefined;
    if (fault === 'kill') run.child.kill('SIGKILL');
    return fault === 'kill' ? 'drop' : fault;
  };
  if ((await run.done).code === null) run = start();
  const { code, stderr } = await run.done;
  if (code !== 0) throw new Error(`${fault} at write ${at}: ${stderr}`);
  const state = { ...visibleState(hosted), files: hosted.git('ls-tree', '-r', '--name-only', 'entropy-state') };
  // Due dates follow the machine's clock, and a gap's marker holds a random id.
  const varying = /\d{4}-\d\d-\d\d[T ][\d:.]+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
  return { writes, state: JSON.stringify(state).replace(varying, '') };
}

try {
  const clean = await publish('none', 0);
  for (const fault of process.argv.length > 2 ? process.argv.slice(2) : ['kill', '502', 'drop']) {
    for (const [index, operation] of clean.writes.entries()) {
      const same = (await publish(fault, index + 1)).state === clean.state;
      console.log(`${fault} at write ${index + 1} (${operation}): ${same ? 'same as a clean run' : 'DIFFERS'}`);
      if (!same) process.exitCode = 1;
    }
  }
} finally {
  await hub.close();
}
