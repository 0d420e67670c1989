import type { Node } from 'oxc-parser';
import type { CodeContext, Span, TextContext, Visitor } from '../../model/rule.ts';
import { isFunction, dottedName } from '../../workspace/facts/syntax.ts';
import { proseAround } from '../comments.ts';
import type { Rule } from '../rule.ts';
import { isLiteral, keyOf, PRODUCTION, sourceOf, statementsOf } from '../syntax.ts';

const SWITCHES = /rejectUnauthorized|strictSSL|checkServerIdentity|NODE_TLS_REJECT_UNAUTHORIZED/;
const SETS_ENVIRONMENT = /\.(?:json|ya?ml|toml|sh|env)$|(?:^|\/)(?:\.env|Dockerfile|Makefile|Procfile)[^/]*$/i;
const IN_TEXT = /^(?![ \t]*#)(.{0,500}?)\bNODE_TLS_REJECT_UNAUTHORIZED["']?[ \t]*[=: ][ \t]*["']?0\b/gm;

/** A condition with these words is the user's own choice to go without verification. */
const OPT_IN = /insecure|unsafe|ignore|skip|self.?signed|verif|reject|allow|accept|trust|strict|disable/i;

function acceptsAnyName(node: Node): boolean {
  const givesNothing = (part: Node | null): boolean =>
    !part ||
    dottedName(part) === 'undefined' ||
    isLiteral(part, null) ||
    (part.type === 'ReturnStatement' && givesNothing(part.argument));
  return isFunction(node) && statementsOf(node).every(givesNothing);
}

function switchesOff(name: string | undefined, value: Node): boolean {
  if (name === 'rejectUnauthorized' || name === 'strictSSL') return isLiteral(value, false);
  if (name === 'NODE_TLS_REJECT_UNAUTHORIZED') return isLiteral(value, '0', 0);
  return name === 'checkServerIdentity' && acceptsAnyName(value);
}

function report(context: TextContext, at: Span, name: string): void {
  context.report({
    at,
    symbol: name,
    message: `${name} switches certificate checks off here, so anyone on the network can pose as the server.`,
    fix: "Remove it. To trust a private certificate, pass it as the connection's ca or name it in NODE_EXTRA_CA_CERTS.",
  });
}

function visit(context: CodeContext): Visitor {
  const isChosen = (outer: Node): boolean => {
    const condition = outer.type === 'LogicalExpression' ? outer.left : 'test' in outer && outer.test;
    return Boolean(condition && OPT_IN.test(sourceOf(context, condition)));
  };
  const check = (node: Node, name: string | undefined, value: Node): void => {
    if (!switchesOff(name, value) || context.ancestors.some(isChosen)) return;
    if (!/opt.?in/i.test(proseAround(context, node))) report(context, node, name!);
  };
  // A health check asks its own server by an address that no certificate names.
  if (!SWITCHES.test(context.text) || /health.?check/i.test(context.file)) return {};
  return {
    Property: (node) => check(node, keyOf(node), node.value),
    AssignmentExpression: (node) => check(node, keyOf(node.left), node.right),
  };
}

export const tlsDisabled: Rule = {
  id: 'shortcuts/tls-disabled',
  severity: 'error',
  summary: 'Certificate verification switched off, in code, a package script, a Dockerfile or an environment file.',
  reason:
    'It makes a certificate error go away by giving up what the certificate is for. Exempt: tests, and code under a ' +
    'condition that names the choice, such as `if (options.insecure)`.',
  example: {
    invalid: 'const agent = new Agent({ rejectUnauthorized: false });',
    valid: 'const agent = new Agent({ ca: companyCertificate });',
  },
  roles: [...PRODUCTION, 'config', 'migration', 'other'],
  visit,
  read(context) {
    const { file, text } = context;
    if (
      !SETS_ENVIRONMENT.test(file) ||
      !text.includes('NODE_TLS_REJECT_UNAUTHORIZED') ||
      /test|e2e|example|sample/i.test(file)
    )
      return;
    for (const { 0: match, 1: before = '', index } of text.matchAll(IN_TEXT)) {
      const at = { start: index + before.length, end: index + match.length };
      if (!/test|e2e|echo/i.test(before)) report(context, at, 'NODE_TLS_REJECT_UNAUTHORIZED');
    }
  },
};
