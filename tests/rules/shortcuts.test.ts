import { checkTables, having } from './tables.ts';

const pause = (ms: string) => `await new Promise((done) => setTimeout(done, ${ms}));`;
const forever = (onError: string) =>
  `async function f() { while (true) { try { return await get(); } catch (e) { ${onError} } } }`;
const unwritten = "throw new Error('Not implemented');";

checkTables({
  'shortcuts/swallowed-error': {
    valid: {
      'a comment beside it': 'try { a(); } catch {} // There may be no file.',
      'a comment above about failure': '// Best effort.\ntry {\n  a();\n} catch {}',
      'a handled error': 'try { a(); } catch (e) { log(e); }\na().catch(log);',
      'a fallback value': 'const x = await a().catch(() => undefined);',
      'a promise that is awaited later': 'const p = a();\np.catch(() => {});\nawait p;',
      'a fallback that follows': 'function f() { try { return a(); } catch {} return b(); }',
      'a value that stays as it was': 'try { path = real(path); } catch {}',
      'a copied file': '// Copied from left-pad.\n\nb();\ntry { a(); } catch {}',
      'a second error': 'try { a(); } catch (e) { try { explain(e); } catch {} throw e; }',
      'what the user may refuse': 'video.play().catch(() => {});',
      'cleaning up': 'try { socket?.close(); } catch {}\nawait rm(file).catch(() => {});',
      'a test': { 'a.test.ts': 'try { a(); } catch {}' },
    },
    invalid: {
      'an empty catch': ['function f() { try { a(); } catch (e) {} }', 'f'],
      'a comment that only says what the code does': ['// Save the file.\ntry {\n  a();\n} catch {}'],
      'an empty handler whose promise is returned': ['const f = () => a().catch(() => {});', 'f'],
      'a TODO': ['try { a(); } catch {\n  // TODO\n}'],
      'a directive with no reason': ['try { a(); } catch {\n  // eslint-disable-line no-empty\n}'],
      'rejection handlers': [
        'a().catch(() => {});\nawait b().catch(() => null);\nvoid c().then(d, noop);',
        { line: 1 },
        { line: 2 },
        { line: 3 },
      ],
    },
  },
  'shortcuts/type-escape': {
    valid: {
      'a reason above': '// The typings lack it.\r\nconst a = b as any;',
      'a reason beside': 'const a = b as unknown as C; // The typings lack it.',
      'directives with reasons':
        '// @ts-ignore: the typings lack it\na();\n/* eslint-disable -- copied from upstream */',
      'narrow directives': '// @ts-expect-error\na();\n// eslint-disable-next-line no-console\nb();',
      'plain casts': 'const a = b as unknown;\nconst c = d as E;',
      'a test': { 'a.test.ts': 'a(b as any);' },
    },
    invalid: {
      'casts, once a line': [
        'f(a as any, b as any);\nf(<any>c);\nf(d as unknown as E);',
        { line: 1 },
        { line: 2 },
        { message: having('double') },
      ],
      'a cast under a bare directive': ['// eslint-disable-next-line no-explicit-any\nf(a as any);'],
      "a cast below another line's comment": ['a(); // First.\nf(a as any);'],
      directives: [
        '/* eslint-disable */\n// @ts-ignore\na();',
        { message: having('every lint rule') },
        { message: having('@ts-ignore') },
      ],
    },
  },
  'shortcuts/fixed-sleep': {
    valid: {
      backoff: pause('100 * 2 ** attempt'),
      'a yield': pause('0'),
      polling: `while (Date.now() < deadline) { ${pause('100')} }`,
      'a time limit': 'await Promise.race([a(), new Promise((done) => setTimeout(done, 500))]);',
      'an abort signal': 'await setTimeout(500, null, { signal });',
      'a mock': { 'api.mock.ts': pause('500') },
      'a rate limit': `// Stay under the rate limit.\n${pause('1000')}`,
      'a test': { 'a.test.ts': pause('500') },
    },
    invalid: {
      'a timer': [
        `// Wait for the server.\n${pause('2 * 1000')}`,
        { message: 'This waits a fixed 2000 ms and checks nothing.' },
      ],
      helpers: ['await sleep(500);\nawait page.waitForTimeout(500);', { line: 1 }, { line: 2 }],
    },
  },
  'shortcuts/endless-retry': {
    valid: {
      'a bound': forever('if (++n > 3) throw e;'),
      backoff: forever('await sleep(delay *= 2);'),
      'an abort signal': forever('signal.throwIfAborted();'),
      'a worker': 'while (true) { try { await work(); } catch (e) { log(e); } await sleep(9); }',
      'a reader': 'while (true) { const { done } = await next(); if (done) break; }',
      'counted recursion': 'async function f(n) { try { await a(); } catch (e) { if (n > 0) return f(n - 1); } }',
    },
    invalid: {
      'a loop': [forever('await sleep(1000);'), 'f'],
      'a flag': ['let ok = false;\nwhile (!ok) { try { await a(); ok = true; } catch { log(); } }'],
      polling: [
        'for (;;) { const r = await get(); if (r.ok) break; await sleep(100); }\nwhile (!(await ready())) await sleep(9);',
        { line: 1 },
        { line: 2 },
      ],
      recursion: ['class A { async f(x) { try { await a(x); } catch { return this.f(x); } } }', 'A.f'],
      'recursion in a handler': ['function f() { return a().catch(() => f()); }', 'f'],
    },
  },
  'shortcuts/tls-disabled': {
    valid: {
      'a setting': 'connect({ rejectUnauthorized: !options.insecure });',
      "the user's choice": 'if (options.insecure) agent.rejectUnauthorized = false;',
      'a commented line': { '.env': '# NODE_TLS_REJECT_UNAUTHORIZED=0\n' },
      'a test': { 'a.test.ts': 'connect({ rejectUnauthorized: false });' },
    },
    invalid: {
      'an option under any other condition': [
        'connect({ ssl: production ? { rejectUnauthorized: false } : false });',
        { severity: 'error' },
      ],
      'the environment': ["process.env['NODE_TLS_REJECT_UNAUTHORIZED'] = '0';"],
      'any host name': ['connect({ checkServerIdentity: () => undefined });'],
      'a Dockerfile': [{ Dockerfile: 'FROM node\nENV NODE_TLS_REJECT_UNAUTHORIZED=0\n' }, { line: 2, column: 5 }],
    },
  },
  'shortcuts/debug-leftover': {
    valid: {
      prose: '// return early when the list is empty (see above)\n// for speed (it matters)\na();',
      'a formula': '// area = w * h\n// side = sqrt(area)\nb();',
      'a reason in a comment of another kind': '/** Enable to trace. */\n// const a = f();\n// a.run();\nb();',
      'a list of things to switch on': 'app.use(a);\n// app.use(b);\n// app.use(c);',
      'one line': '// a();\nb();',
      'a doc comment': '/**\n * const a = f();\n * a.run();\n */\nb();',
      'a reason': '// Uncomment to trace\n// const a = f();\n// a.run();\nb();',
    },
    invalid: {
      debugger: ['function f() {\r\n  debugger;\r\n  a();\r\n}', { edits: [{ start: 16, end: 29, text: '' }] }],
      'a block under a title': [
        '// Old version\r\n// if (a) {\r\n//   return await b();\r\n// }\r\nc();',
        { line: 2, lines: 3 },
      ],
    },
  },
  'shortcuts/stub': {
    valid: {
      'a hook for subclasses': {
        'a.js': `export class Shape { area() { ${unwritten} } }`,
        'b.js': "import { Shape } from './a.js';\nclass Dot extends Shape {}",
      },
      'an instruction to subclasses': "class A { a() { throw new Error('Not implemented: override it'); } }",
      'a function whose job is to throw': `function notImplemented() { ${unwritten} }\nfunction f(): never { ${unwritten} }`,
      'one branch': `function f(a) { if (a) ${unwritten} return 1; }`,
      'a default value': `createContext({ open: () => { ${unwritten} } });`,
      'a test': { 'a.test.ts': `function f() { ${unwritten} }` },
    },
    invalid: {
      'a method': [`export class Pay { refund() { ${unwritten} } }`, 'Pay.refund'],
      'an error class': ['const f = () => { throw new NotImplementedError(); };', 'f'],
      'a promise to implement': ['function f() {\n  // TODO: implement\n  return [];\n}', 'f'],
    },
  },
});
