import { app, makeRepo, type Files } from '../../support/repo.ts';

export const CONTRACT = {
  version: '1',
  riskTierRules: { high: ['src/auth/**'], low: ['**'] },
  mergePolicy: { high: { requiredChecks: ['risk-policy-gate', 'test', 'e2e'] }, low: { requiredChecks: ['test'] } },
};

export const SETTINGS = `export default {
  layers: [{ name: 'auth', paths: ['src/auth/**'] }, { name: 'ui', paths: ['src/ui/**'] }],
};\n`;

export const LOGIN = 'export const login = (name: string) => name.length > 0;\n';
export const AGAINST_LAYERS =
  "import { banner } from '../ui/banner.ts';\nexport const login = (name: string) => name !== banner;\n";

/** A small repository, on the branch `change`. */
export function makeShop(contract: object = {}, files: Files = {}) {
  const repo = makeRepo({
    'package.json': app(),
    'risk-policy.json': { ...CONTRACT, ...contract },
    'layers.config.ts': SETTINGS,
    'src/index.ts':
      "import { login } from './auth/login.ts';\nimport { banner } from './ui/banner.ts';\nconsole.log(login(banner));\n",
    'src/auth/login.ts': LOGIN,
    'src/ui/banner.ts': "export const banner = 'Hello';\n",
    ...files,
  });
  repo.git('switch', '-qc', 'change');
  return repo;
}
