// Bundled into the bin. It loads a command like `require`, but keeps V8's compiled code beside the file, as Node 22 can
// by itself and Node 20 cannot. Compiling is a fifth of a pre-commit lint. V8 rejects a cache made by another version.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire, wrap } = require('node:module');
const path = require('node:path');
const { Script } = require('node:vm');

function attempt(work) {
  try {
    return work();
  } catch {
    // No cache yet, or a read-only installation: it only costs time.
    return undefined;
  }
}

module.exports = function runCompiled(name) {
  const file = path.join(__dirname, name);
  const cache = `${file}.compiled`;
  const cachedData = attempt(() => readFileSync(cache));
  const script = new Script(wrap(readFileSync(file, 'utf8')), { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const { cachedDataVersionTag } = require('node:v8');
    const flags = cachedDataVersionTag();
    // At exit, so that it holds the functions that this run compiled. Usage errors and help compile too few.
    process.once('exit', (code) =>
      attempt(() => {
        if (
          code > 1 ||
          cachedDataVersionTag() !== flags ||
          process.argv.some((word) => /^(-h|--help|help)$/.test(word))
        )
          return;
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
        renameSync(`${cache}.${process.pid}`, cache);
      }),
    );
  }
  const loaded = { exports: {} };
  script.runInThisContext()(loaded.exports, createRequire(file), loaded, file, __dirname);
  return loaded.exports;
};
