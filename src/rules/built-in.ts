import { deadRules } from './dead/dead-rules.ts';
import { complexity } from './design/complexity.ts';
import { fileSize } from './design/file-size.ts';
import { loneImplementation } from './design/lone-implementation.ts';
import { passThrough } from './design/pass-through.ts';
import { reexportChain } from './design/reexport-chain.ts';
import { staticClass } from './design/static-class.ts';
import { trivialFactory } from './design/trivial-factory.ts';
import { unusedOption } from './design/unused-option.ts';
import { brokenLink } from './docs/broken-link.ts';
import { guideSize } from './docs/guide-size.ts';
import { missingScript } from './docs/missing-script.ts';
import { stalePath } from './docs/stale-path.ts';
import { duplicateRules } from './duplicates.ts';
import { personalPath } from './exposure/personal-path.ts';
import { secret } from './exposure/secret.ts';
import { unlisted } from './imports/unlisted.ts';
import { unresolved } from './imports/unresolved.ts';
import { crossDomain } from './layers/cross-domain.ts';
import { cycle } from './layers/cycle.ts';
import { direction } from './layers/direction.ts';
import { layerPackage } from './layers/package.ts';
import type { Rule } from './rule.ts';
import { debugLeftover } from './shortcuts/debug-leftover.ts';
import { endlessRetry } from './shortcuts/endless-retry.ts';
import { fixedSleep } from './shortcuts/fixed-sleep.ts';
import { stub } from './shortcuts/stub.ts';
import { swallowedError } from './shortcuts/swallowed-error.ts';
import { tlsDisabled } from './shortcuts/tls-disabled.ts';
import { typeEscape } from './shortcuts/type-escape.ts';
import { focused } from './tests/focused.ts';
import { noAssertion } from './tests/no-assertion.ts';
import { skipped } from './tests/skipped.ts';

/** Every rule that ships with entropy, in the order of the rule reference. */
export const builtInRules: Rule[] = [
  direction,
  crossDomain,
  cycle,
  layerPackage,
  unresolved,
  unlisted,
  ...deadRules,
  ...duplicateRules,
  passThrough,
  loneImplementation,
  unusedOption,
  trivialFactory,
  staticClass,
  reexportChain,
  complexity,
  fileSize,
  swallowedError,
  typeEscape,
  fixedSleep,
  endlessRetry,
  tlsDisabled,
  debugLeftover,
  stub,
  noAssertion,
  focused,
  skipped,
  brokenLink,
  stalePath,
  missingScript,
  guideSize,
  secret,
  personalPath,
];
