import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { isSeq, parseDocument, type Document } from 'yaml';
import { configuredHooksFolder, hookFile, isActiveHook } from '../../workspace/git-hooks.ts';
import { toRepositoryPath } from '../../workspace/paths.ts';
import { readText, type Tree } from '../../workspace/tree.ts';
import { entropyCommand, hookLines, isShellScript, withLinesFirst } from './hook-script.ts';
import { withJsonValue } from './json-edit.ts';
import type { FileChange, StepPlan } from './step.ts';

interface Wanted {
  tree: Tree;
  /** Git's name for the hook. */
  hook: string;
  args: string;
  /** The whole command line, for a manager that takes one. */
  command: string;
}

/** Nothing, if that manager is not in use. */
type Manager = (wanted: Wanted) => Promise<StepPlan | undefined>;

const findFile = (tree: Tree, name: RegExp): string | undefined =>
  [...tree.files.keys()].find((file) => name.test(file));

/** Adds to a file unless it already runs the command. */
function addTo(file: string, { args }: Wanted, add: (text: string) => string, empty = ''): FileChange {
  return { file, edit: (text = empty) => (text.includes(`entropy ${args}`) ? text : add(text)) };
}

function byHand(place: string, { hook, command }: Wanted): StepPlan {
  return { changes: [], found: `Cannot add to ${place}. Make its ${hook} hook run: ${command}` };
}

function addToYaml(file: string, wanted: Wanted, add: (document: Document) => void): FileChange {
  return addTo(file, wanted, (text) => {
    const document = parseDocument(text);
    add(document);
    return document.toString({ lineWidth: 0, flowCollectionPadding: false, indentSeq: !/^- /m.test(text) });
  });
}

function addToJson(file: string, keys: string[], wanted: Wanted): FileChange {
  return addTo(file, wanted, (text) => {
    const theirs: unknown = findNodeAtLocation(parseTree(text)!, keys)?.value;
    const line = theirs ? `${wanted.command} || exit; ${theirs}` : wanted.command;
    return withJsonValue(text, keys, line);
  });
}

const husky: Manager = async (wanted) => {
  const { tree, hook, args } = wanted;
  const active = (await configuredHooksFolder(tree))?.startsWith(path.join(tree.root, '.husky'));
  if (!active && !findFile(tree, /^\.husky\//)) return undefined;
  const lines = hookLines(tree, args, { committed: true });
  return {
    changes: [{ ...addTo(`.husky/${hook}`, wanted, (text) => withLinesFirst(text, lines)), executable: true }],
    next: active ? [] : ['husky is not switched on in this clone. Install the packages to switch it on.'],
  };
};

const lefthook: Manager = async (wanted) => {
  const file = findFile(wanted.tree, /^(\.config\/|\.)?lefthook\.(ya?ml|jsonc?|toml)$/);
  if (!file) return undefined;
  if (file.endsWith('.toml')) return byHand(file, wanted);
  const keys = [wanted.hook, 'commands', 'entropy', 'run'];
  const change = file.includes('.json')
    ? addToJson(file, keys, wanted)
    : addToYaml(file, wanted, (document) => {
        // A key with nothing below it cannot be descended into.
        for (const above of [keys.slice(0, 2), keys.slice(0, 1)]) {
          if (document.hasIn(above) && !document.getIn(above)) document.deleteIn(above);
        }
        document.setIn(keys, wanted.command);
      });
  return { changes: [change], next: ['Run "lefthook install".'] };
};

const simpleGitHooks: Manager = async (wanted) => {
  const { tree, hook } = wanted;
  const next = ['Run "npx simple-git-hooks".'];
  const file = findFile(tree, /^\.?simple-git-hooks\.(json|[cm]?js)$/);
  if (file) return file.endsWith('.json') ? { changes: [addToJson(file, [hook], wanted)], next } : byHand(file, wanted);
  const manifest = parseTree((await readText(tree, 'package.json')) ?? '');
  const has = (keys: string[]): boolean =>
    manifest !== undefined && findNodeAtLocation(manifest, keys)?.type === 'object';
  if (has(['simple-git-hooks']))
    return { changes: [addToJson('package.json', ['simple-git-hooks', hook], wanted)], next };
  // husky 4 keeps its commands in the same way.
  return has(['husky', 'hooks'])
    ? { changes: [addToJson('package.json', ['husky', 'hooks', hook], wanted)] }
    : undefined;
};

const preCommit: Manager = async (wanted) => {
  const file = '.pre-commit-config.yaml';
  if (!wanted.tree.files.has(file)) return undefined;
  const { hook, command } = wanted;
  const entry = { id: `entropy-${hook}`, name: 'entropy', entry: command, language: 'system', stages: [hook] };
  const change = addToYaml(file, wanted, (document) => {
    if (!isSeq(document.get('repos'))) document.set('repos', document.createNode([]));
    document.addIn(['repos'], { repo: 'local', hooks: [{ ...entry, pass_filenames: false, always_run: true }] });
  });
  return { changes: [change], next: [`Run "pre-commit install --hook-type ${hook}".`] };
};

async function plainGit(wanted: Wanted): Promise<StepPlan> {
  const { tree, hook, args } = wanted;
  const gitFolder = path.dirname(tree.privateDir);
  const named = await hookFile(tree, hook);
  const file = existsSync(named) ? realpathSync(named) : named;
  const committed = !file.startsWith(gitFolder + path.sep);
  if (committed && !file.startsWith(tree.root + path.sep))
    return byHand(`${file}, which other repositories share`, wanted);
  if (existsSync(file)) {
    if (!isShellScript(readFileSync(file, 'utf8'))) return byHand(`${file}, which is no shell script`, wanted);
    if (!isActiveHook(file)) return byHand(`${file}, which is switched off (not executable)`, wanted);
  }
  const lines = hookLines(tree, args, { committed });
  const target = committed ? toRepositoryPath(tree.root, file) : file;
  return {
    changes: [{ ...addTo(target, wanted, (text) => withLinesFirst(text, lines), '#!/bin/sh\n'), executable: true }],
  };
}

/** Makes a git hook run `entropy ARGS`, through the repository's hook manager and beside what it already runs. */
export async function gitHookPlan(tree: Tree, hook: string, args: string): Promise<StepPlan> {
  const wanted = { tree, hook, args, command: `${entropyCommand(tree)} ${args}` };
  for (const manager of [lefthook, simpleGitHooks, husky, preCommit]) {
    const plan = await manager(wanted);
    if (plan) return plan;
  }
  return plainGit(wanted);
}
