import type { NapiConfig } from '@ast-grep/napi';
import { messageOf } from '../model/errors.ts';
import { lazily } from './lazy.ts';

/** Any of some ast-grep patterns, or an ast-grep rule object. */
export type Pattern = string[] | Record<string, unknown>;

export const astGrep = lazily<typeof import('@ast-grep/napi')>('@ast-grep/napi');

export function matcherOf(pattern: Pattern): NapiConfig {
  return { rule: Array.isArray(pattern) ? { any: pattern.map((one) => ({ pattern: one })) } : pattern };
}

/** Code that does not parse is a pattern that silently matches nothing. `$$$` may stand where no code could. */
function isBroken(pattern: string): boolean {
  const hasError = (language: string): boolean =>
    astGrep()
      .parse(language, pattern)
      .root()
      .find({ rule: { kind: 'ERROR' } }) !== null;
  return !pattern.includes('$$$') && hasError('Tsx') && hasError('TypeScript');
}

export function patternProblem(pattern: Pattern): string | undefined {
  const broken = Array.isArray(pattern) ? pattern.find(isBroken) : undefined;
  if (broken) return `"${broken}" does not parse. Write one whole expression or statement.`;
  try {
    astGrep().parse('Tsx', '').root().find(matcherOf(pattern));
    return undefined;
  } catch (error) {
    return `ast-grep refuses it: ${messageOf(error).replace(/\s*\|->\s*|\s*\n\s*/g, ' ')}`;
  }
}
