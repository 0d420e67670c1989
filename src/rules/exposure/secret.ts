import type { Rule } from '../rule.ts';
import { credentialsIn, passwordOf, type Credential } from './credentials.ts';

const NAMES: Record<string, string> = {
  aws: 'an AWS access key',
  privatekey: 'a private key',
  basicauth: 'a URL with a password',
  'database-connection-string': 'a database URL with a password',
};

const STAND_IN =
  /example|sample|placeholder|your[_-]?\w{3}|dummy|fake|redacted|change[_-]?(?:me|this)|replace|not[_-]?(?:a[_-]?)?real|[_-](?:test|mock|token|here)\b|[_-]test[_-]|xxxxx|\*\*\*|\.\.\.|[<>{}]/i;
const STAND_IN_PASSWORD = /pass|pwd|secret|token|test|^(?:[a-z_-]+|[A-Z_]+|\d+|[a-z]+123\d*)$|[$%[\]]\w*$|^\$/i;
const LOCAL_HOST =
  /@(?:[\w-]+|127\.0\.0\.1|0\.0\.0\.0|host\.docker\.internal|(?:[\w.-]+\.)?(?:(?:example|test|domain|host|server|company)\.\w+|local|localhost|test|example|invalid))(?![\w.-])/i;

/** Mostly repeats and runs such as `aaaa` or `1234`, which no generator makes. */
function isPatterned(value: string): boolean {
  const steps = [...value].filter((_, index) => {
    const step = value.charCodeAt(index) - value.charCodeAt(index - 1);
    return step === 0 || step === 1;
  });
  return steps.length > value.length * 0.45;
}

function isPlaceholder({ kind }: Credential, value: string): boolean {
  if (kind === 'privatekey') return false;
  const password = passwordOf(value);
  if (password)
    return (
      STAND_IN.test(password) || isPatterned(password) || STAND_IN_PASSWORD.test(password) || LOCAL_HOST.test(value)
    );
  // Of the ids that AWS gives out, only these belong to keys.
  if (kind === 'aws' && value.length === 20 && !/^A[KS]IA/.test(value)) return true;
  if (kind === 'slack' && !/\d{6}|hooks/.test(value)) return true;
  return (
    value.length < 16 ||
    /^[a-z_.-]+$/.test(value) ||
    STAND_IN.test(value) ||
    isPatterned(value.replace(/^https:.*services/, ''))
  );
}

export const secret: Rule = {
  id: 'exposure/secret',
  severity: 'error',
  summary: 'A credential in a file: a token, a private key, or a URL with a password.',
  reason:
    "Whoever can read the repository or its history can use it. The patterns are secretlint's recommended ones. " +
    'Every text file is read, tests, fixtures and generated code included. Exempt: placeholders, and passwords for ' +
    'a local or example host. The value appears in no output, and the finding in no issue, pull request or ' +
    'published report.',
  roles: [
    'source',
    'test',
    'fixture',
    'example',
    'generated',
    'vendored',
    'config',
    'script',
    'migration',
    'declaration',
    'doc',
    'other',
  ],
  read({ file, text, report }) {
    let reportedUntil = 0;
    for (const credential of credentialsIn(text, file)) {
      const { kind, start, end } = credential;
      if (start < reportedUntil || isPlaceholder(credential, text.slice(start, end))) continue;
      reportedUntil = end;
      report({
        at: credential,
        symbol: kind,
        message: `This looks like ${NAMES[kind] ?? `a token for ${kind}`}.`,
        fix: 'Revoke it, since git keeps it even once deleted. Read its replacement from the environment; in a test, generate one or use a plain placeholder.',
      });
    }
  },
};
