import type { Class, Node } from 'oxc-parser';
import { dottedName, isFunction, keyName, textOf } from './syntax.ts';

/** Built-ins that only compute a value. */
const PURE_BUILT_IN =
  /^(Map|Set|WeakMap|WeakSet|RegExp|Date|Date\.now|URL|URLSearchParams|Text(En|De)coder|([A-Z]\w*)?Error|(Uint|Int|Float)\d+Array|Array|Array\.(from|of|isArray)|Symbol(\.for)?|String|Number|Boolean|BigInt|parse(Int|Float)|Math\.(?!random)\w+|Object\.(keys|values|entries|fromEntries|create)|JSON\.stringify|Intl\.\w+)$/;

/** Package exports that only build a value, so that an unused result can go. */
const PURE_FROM_PACKAGE: [RegExp, RegExp][] = [
  [/^(react|preact(\/compat)?)$/, /(^|\.)(createContext|forwardRef|memo|lazy|createRef)$/],
  [
    /^(zod(\/.*)?|valibot|yup|joi|@sinclair\/typebox|class-variance-authority|tailwind-variants|clsx|jotai)$/,
    /^(?!.*([cC]onfig|set[A-Z]|[rR]egist|meta|[pP]arse|addMethod|validate|attempt|[aA]ssert|Store))/,
  ],
  [/^(node:)?(path|url)$/, /./],
  [/^(nanostores|svelte\/store)$/, /^(atom|map|deepMap|computed|writable|readable|derived)$/],
  [/^vue$/, /(^|\.)(defineComponent|ref|computed)$/],
];

const PURE_METHOD = /^(join|split|trim|slice|concat|to(Lower|Upper)Case|replace(All)?|repeat|toString|includes)$/;

/** These call their second argument, if it is a function. */
const TAKES_CALLBACK = /^(from|stringify|replace(All)?)$/;

export interface PurityScope {
  text: string;
  /** The package and name behind an imported binding; `local` for one declared here; nothing for a global. */
  sourceOf(name: string): { specifier: string; name: string } | 'local' | undefined;
}

/** The dotted name of a callee, with calls in the chain passed over: `z.string().min` is `z.string.min`. */
function chainOf(node: Node, scope: PurityScope): string {
  if (node.type === 'CallExpression') return hasEffects(node, scope) ? '' : chainOf(node.callee, scope);
  if (node.type !== 'MemberExpression' || node.computed) return dottedName(node);
  const start = chainOf(node.object, scope);
  return start && `${start}.${node.property.name}`;
}

function mayCallBack(callee: Node, [, second]: readonly Node[]): boolean {
  const method = callee.type === 'MemberExpression' ? keyName(callee.property, callee.computed) : undefined;
  return TAKES_CALLBACK.test(method ?? '') && second !== undefined && !second.type.endsWith('Literal');
}

function isPureCallee(callee: Node, args: readonly Node[], scope: PurityScope): boolean {
  if (mayCallBack(callee, args)) return false;
  if (callee.type === 'MemberExpression' && !callee.computed && PURE_METHOD.test(callee.property.name)) {
    const onLiteral = callee.object.type === 'ArrayExpression' || textOf(callee.object) !== undefined;
    if (onLiteral) return !hasEffects(callee.object, scope) && !args.some(isFunction);
  }
  const [first = '', ...rest] = chainOf(callee, scope).split('.');
  const source = scope.sourceOf(first);
  if (!first || source === 'local') return false;
  if (source) {
    const name = [source.name, ...rest].join('.');
    return PURE_FROM_PACKAGE.some(([from, names]) => from.test(source.specifier) && names.test(name));
  }
  const name = dottedName(callee);
  if (name === 'Object.freeze') return args[0]?.type === 'ObjectExpression' || args[0]?.type === 'ArrayExpression';
  return PURE_BUILT_IN.test(name) && !args.some(isFunction);
}

function classHasEffects(node: Class, scope: PurityScope): boolean {
  if (node.decorators?.length || hasEffects(node.superClass, scope)) return true;
  return node.body.body.some((member) => {
    if (member.type === 'StaticBlock') return true;
    if (member.type === 'TSIndexSignature') return false;
    if (member.decorators?.length || (member.computed && hasEffects(member.key, scope))) return true;
    const parameters = member.type === 'MethodDefinition' ? member.value.params : [];
    if (parameters.some(({ decorators }) => decorators?.length)) return true;
    return member.static && hasEffects(member.value, scope);
  });
}

/** The parts that evaluating a node evaluates, or nothing when the node itself may do something. */
function evaluatedParts(node: Node, scope: PurityScope): readonly (Node | null | undefined)[] | undefined {
  switch (node.type) {
    case 'ArrayExpression':
      return node.elements;
    case 'ObjectExpression':
      return node.properties;
    case 'Property':
      return [node.key, node.value];
    case 'TemplateLiteral':
    case 'SequenceExpression':
      return node.expressions;
    case 'SpreadElement':
      // Spreading may run one of the file's own generators.
      return /\bfunction\s*\*/.test(scope.text) ? undefined : [node.argument];
    case 'UnaryExpression':
      return node.operator === 'delete' ? undefined : [node.argument];
    case 'BinaryExpression':
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'ConditionalExpression':
      return [node.test, node.consequent, node.alternate];
    case 'MemberExpression':
      // Reading a property may run one of the file's own getters.
      return !node.computed && scope.text.includes(`get ${node.property.name}(`)
        ? undefined
        : [node.object, node.property];
    case 'JSXElement':
      return [...node.openingElement.attributes, ...node.children];
    case 'JSXFragment':
      return node.children;
    case 'JSXAttribute':
      return [node.value];
    case 'TSEnumDeclaration':
      return node.body.members.map((member) => member.initializer);
    case 'CallExpression':
    case 'NewExpression': {
      const annotated = /[#@]__PURE__\s*\*\/\s*$/.test(scope.text.slice(Math.max(node.start - 24, 0), node.start));
      return annotated || isPureCallee(node.callee, node.arguments, scope) ? node.arguments : undefined;
    }
    default:
      return WRAPPERS.has(node.type) ? [(node as { expression: Node }).expression] : undefined;
  }
}

const WRAPPERS = new Set([
  'ChainExpression',
  'JSXExpressionContainer',
  'TSAsExpression',
  'TSInstantiationExpression',
  'TSNonNullExpression',
  'TSSatisfiesExpression',
  'TSTypeAssertion',
]);

const INERT = new Set([
  'Identifier',
  'JSXEmptyExpression',
  'JSXText',
  'Literal',
  'MetaProperty',
  'TSDeclareFunction',
  'TSEmptyBodyFunctionExpression',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
]);

/** Whether evaluating a node may do anything but give a value. When in doubt, it may. */
export function hasEffects(node: Node | null | undefined, scope: PurityScope): boolean {
  if (!node || INERT.has(node.type) || isFunction(node)) return false;
  if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') return classHasEffects(node, scope);
  return evaluatedParts(node, scope)?.some((part) => hasEffects(part, scope)) ?? true;
}
