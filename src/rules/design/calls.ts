/** Sums up what the calls of one function pass, so that notes grow with the callees and not with the calls. */
import type { JSXOpeningElement, Node } from 'oxc-parser';
import { keyOf } from '../syntax.ts';

/** How many calls fill a slot, and with which literal if they all agree. */
type Tally = [count: number, literal?: string];

export interface Calls {
  count: number;
  /** By slot: `1` is the second argument, and `1.retries` a property of it. */
  slots: Record<string, Tally>;
}

/** The literal of an object whose keys are all in sight. */
export const KNOWN_KEYS = '{…}';

/** The slot of a spread argument, which may fill any other. */
export const SPREAD = '...';

const LONGEST_LITERAL = 40;

function literalOf(node: Node): string | undefined {
  if (node.type !== 'Literal' || 'regex' in node) return undefined;
  const literal = typeof node.value === 'string' ? `'${node.value}'` : String(node.value);
  return literal.length <= LONGEST_LITERAL ? literal : undefined;
}

function fill(calls: Calls, slot: string, literal: string | undefined, count = 1): void {
  const [before, agreed] = calls.slots[slot] ?? [0, literal];
  calls.slots[slot] = literal !== undefined && literal === agreed ? [before + count, literal] : [before + count];
}

export function addCall(calls: Calls, args: readonly Node[]): void {
  calls.count++;
  args.forEach((arg, index) => {
    if (arg.type === 'SpreadElement') fill(calls, SPREAD, undefined);
    else if (arg.type === 'ObjectExpression' && arg.properties.every(keyOf)) {
      fill(calls, `${index}`, KNOWN_KEYS);
      for (const property of arg.properties) {
        if (property.type === 'Property') fill(calls, `${index}.${keyOf(property)}`, literalOf(property.value));
      }
    } else fill(calls, `${index}`, literalOf(arg));
  });
}

/** An element is a call of its component with one object. */
export function addElement(calls: Calls, { attributes }: JSXOpeningElement): void {
  calls.count++;
  fill(calls, '0', attributes.every(({ type }) => type === 'JSXAttribute') ? KNOWN_KEYS : undefined);
  for (const attribute of attributes) {
    if (attribute.type !== 'JSXAttribute' || attribute.name.type !== 'JSXIdentifier') continue;
    const value = attribute.value?.type === 'JSXExpressionContainer' ? attribute.value.expression : attribute.value;
    fill(calls, `0.${attribute.name.name}`, value ? literalOf(value) : 'true');
  }
}

export function mergeCalls(parts: readonly Calls[]): Calls {
  const all: Calls = { count: 0, slots: {} };
  for (const { count, slots } of parts) {
    all.count += count;
    for (const [slot, [filled, literal]] of Object.entries(slots)) fill(all, slot, literal, filled);
  }
  return all;
}
