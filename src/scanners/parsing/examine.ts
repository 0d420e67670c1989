import { messageOf } from '../../model/errors.ts';
import type { Role } from '../../model/facts.ts';
import type { CodeContext, TextContext, Visitor } from '../../model/rule.ts';
import type { Rule } from '../../rules/rule.ts';
import { readModule } from '../../workspace/facts/module-facts.ts';
import { parseCode, ParseFailure } from '../../workspace/facts/parse.ts';
import { locator } from '../../workspace/facts/positions.ts';
import { readSuppressions } from '../../workspace/facts/suppressions.ts';
import {
  mentionsInText,
  onlyListsFiles,
  specifiersInPage,
  specifiersInText,
} from '../../workspace/facts/text-mentions.ts';
import { walk } from '../../workspace/facts/walk.ts';
import { isCode } from '../../workspace/paths.ts';
import { isMaintained, roleByContent } from '../../workspace/roles.ts';
import { MAX_FILE_BYTES, type Batch, type Depth, type FileFacts } from './file-facts.ts';

type FileView = Omit<TextContext, 'report' | 'note'>;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const appliesTo = (rule: Rule, role: Role): boolean => (rule.roles ?? ['source']).includes(role);

function contextFor<View extends FileView>(rule: Pick<Rule, 'id'>, view: View, facts: FileFacts): View & TextContext {
  return {
    ...view,
    report({ at, ...report }) {
      const endLine = view.position(at.end).line;
      (facts.drafts ??= []).push({ rule: rule.id, file: view.file, ...view.position(at.start), endLine, ...report });
    },
    note: (note) => void ((facts.notes ??= {})[rule.id] ??= []).push(note),
  };
}

function blame(rule: Rule, error: unknown, facts: FileFacts): void {
  // An overflowing stack is the file's doing, whichever rule was running.
  if (error instanceof RangeError && /call stack/.test(error.message)) throw error;
  const failure = `The rule ${rule.id} failed: ${messageOf(error)}`;
  if (!facts.failures?.includes(failure)) (facts.failures ??= []).push(failure);
}

function guardedVisitor(rule: Rule, context: CodeContext, facts: FileFacts): Visitor {
  const guarded: Record<string, (node: never) => void> = {};
  try {
    for (const [type, handler] of Object.entries(rule.visit!(context) as Partial<typeof guarded>)) {
      guarded[type] = (node) => {
        try {
          handler?.(node);
        } catch (error) {
          blame(rule, error, facts);
        }
      };
    }
  } catch (error) {
    blame(rule, error, facts);
  }
  return guarded;
}

function examineCode(file: FileView, rules: readonly Rule[], depth: Depth, facts: FileFacts): void {
  const { program, comments, markup } = parseCode(file.file, file.text);
  const view = { ...file, program, comments, ancestors: [] };
  const module = readModule(view, markup, depth === 'scan');
  const visitors = rules
    .filter(({ visit }) => visit)
    .map((rule) => guardedVisitor(rule, contextFor(rule, view, facts), facts));
  walk(program, [...module.visitors, ...visitors], view.ancestors);
  Object.assign(facts, module.finish());
  if (depth !== 'links') facts.suppressions = readSuppressions(file.text, file.position, comments);
}

function describeFailure(error: unknown, { text, position }: FileView): string {
  if (error instanceof RangeError) return 'It is nested too deeply to parse.';
  if (!(error instanceof ParseFailure)) throw error;
  if (text.includes('\0')) return 'It is not UTF-8 text. Save it as UTF-8.';
  // The parser quotes the token that it met, which could be a secret.
  const cause = error.message.replace(/`[^`]{16,}`/g, 'a long token');
  return `It cannot be parsed at line ${position(error.offset).line}: ${cause}.`.replace(/\.\.$/, '.');
}

function examineText({ file, role, text, position }: FileView, depth: Depth, facts: FileFacts): void {
  facts.suppressions = readSuppressions(text, position);
  if (depth !== 'scan' || !isMaintained(role) || onlyListsFiles(file)) return;
  if (role === 'doc' && !/(CMakeLists|requirements)\.txt$/.test(file)) facts.specifiers = specifiersInPage(text);
  else facts.mentions = mentionsInText(text);
}

/** Parses a file once and walks it once, for our own facts and for every rule. */
export async function examineFile(
  { file, layer, content }: Batch['files'][number],
  all: readonly Rule[],
  depth: Depth,
): Promise<FileFacts> {
  const text = decoder.decode(content);
  const role = roleByContent(file, text);
  const facts: FileFacts = { role };
  if (!isCode(file) && text.includes('\0')) return facts;
  if (content.length > MAX_FILE_BYTES) {
    const problem = `It is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB, so it was not checked.`;
    return { role, problem, specifiers: isCode(file) ? specifiersInText(text) : [] };
  }
  const view: FileView = { file, role, layer, text, position: locator(text) };
  const rules = all.filter((rule) => appliesTo(rule, role));
  try {
    if (isCode(file)) examineCode(view, rules, depth, facts);
    else examineText(view, depth, facts);
  } catch (error) {
    Object.assign(facts, {
      problem: describeFailure(error, view),
      specifiers: specifiersInText(text),
      drafts: [],
      notes: {},
    });
  }
  for (const rule of rules) {
    try {
      if (rule.read) await rule.read(contextFor(rule, view, facts));
    } catch (error) {
      blame(rule, error, facts);
    }
  }
  return facts;
}
