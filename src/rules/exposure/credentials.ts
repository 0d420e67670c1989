/** Finds credentials with secretlint's recommended patterns. */
import type { Span } from '../../model/rule.ts';
import { lazily } from '../../config/lazy.ts';

export interface Credential extends Span {
  /** Whose it is, such as `github`. */
  kind: string;
}

/**
 * The part of secretlint's rule interface that its patterns use. We call them ourselves because its engine is
 * asynchronous and profiles every run, at a cost that grows with the square of the number of files.
 */
interface Scanner {
  meta: { id: string };
  create(
    context: {
      createTranslator(): (id: string) => string;
      report(found: { message: string; range: [number, number] }): void;
    },
    options: object,
  ): { file?(source: { content: string; filePath: string; ext: string }): unknown };
}

const preset = lazily<{ rules: Scanner[] }>('@secretlint/secretlint-rule-preset-recommend');

/** What text must hold for each scanner to find anything. Most files hold none, and never load the library. */
export const CUES: Record<string, RegExp> = {
  aws: /A[KS]IA[A-Z\d]{16}|(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)["']?\s*(?::|=>|=)\s*["']?[\w/+=]{40}/,
  privatekey: /PRIVATE KEY/,
  npm: /npm_\w{36}|_authToken=|:x-oauth-basic@/,
  basicauth: /:\/\/[\w-]+:[\w-]+@/,
  'database-connection-string': /:\/\/[^:/\s]{1,100}:[^@/\s]{1,200}@/,
  slack: /xox[bpaor]-|xapp-|hooks\.slack\.com/,
  sendgrid: /SG\.\w+\./,
  shopify: /shp(?:pa|ca|at|ss)_/,
  github: /gh[pousr]_\w{36}|github_pat_/,
  gitlab: /glpat-/,
  grafana: /glc_|glsa_/,
  openai: /T3BlbkFJ/,
  anthropic: /sk-ant-api/,
  groq: /gsk_/,
  huggingface: /hf_[a-zA-Z]{34}/,
  linear: /lin_api_/,
  notion: /ntn_\d/,
  '1password': /ops_ey/,
  'hashicorp-vault': /hv[sbr]\./,
  vercel: /vc[piark]_[A-Za-z\d]{20}/,
  databricks: /dapi[A-Fa-f\d]{32}/,
  docker: /dckr_pat_/,
  figma: /figd_/,
};

/** The last preset that runs on Node 20 has no pattern for these. */
const STRIPE_LIVE_KEY = /\b[sr]k_live_[A-Za-z\d]{24,}/g;

const ANY_CUE = new RegExp([...Object.values(CUES), /k_live_/].map(({ source }) => source).join('|'));

function scan(kind: string, content: string, filePath: string): Credential[] {
  const found: Credential[] = [];
  const report = ({ message, range: [start, end] }: { message: string; range: [number, number] }): void => {
    // An account's id is no secret, and the range given for a secret key starts at its name.
    if (message === 'AWSAccountID') return;
    const shift =
      message === 'AWSSecretAccessKey' ? content.slice(start, start + 200).search(/(?<=[\s"':=>])[\w/+=]{40}/) : 0;
    found.push({ kind, start: start + shift, end: end + shift });
  };
  const scanner = preset().rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${kind}`)!;
  const context = { createTranslator: () => (id: string) => id, report };
  scanner.create(context, { enableIDScanRule: true }).file?.({ content, filePath, ext: '' });
  return found;
}

/** Everything with the form of a credential, placeholders included. */
export function credentialsIn(text: string, file = 'text'): Credential[] {
  if (!ANY_CUE.test(text)) return [];
  const known = Object.entries(CUES).flatMap(([kind, cue]) => (cue.test(text) ? scan(kind, text, file) : []));
  const stripe = [...text.matchAll(STRIPE_LIVE_KEY)].map(({ 0: key, index: start }) => ({
    kind: 'stripe',
    start,
    end: start + key.length,
  }));
  return [...known, ...stripe].sort((a, b) => a.start - b.start);
}

let last = { source: '', values: [] as string[] };

/** For all that a finding quotes. `source` is the text that it was taken from, where a name may mark a secret. */
export function maskSecrets(quoted: string, source = quoted): string {
  if (last.source !== source) {
    const values = credentialsIn(source).flatMap(({ start, end }) => partsOf(source.slice(start, end)));
    last = { source, values };
  }
  return last.values.reduce((masked, value) => masked.replaceAll(value, '[secret]'), quoted);
}

/** A quotation may hold only one line of a key, or only the password of a URL. */
function partsOf(value: string): string[] {
  const password = passwordOf(value);
  return password ? [password] : [value, ...(value.match(/[\w+/=]{40,}/g) ?? [])];
}

export function passwordOf(url: string): string | undefined {
  return /^[\w+:]+:\/\/[^:/]+:([^@]+)@/.exec(url)?.[1];
}
