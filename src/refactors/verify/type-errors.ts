// Runs in a child process, in the worktree. Parsed files are kept between questions, so only the first is slow.
import path from 'node:path';
import ts from 'typescript';
import { groupBy, memoize } from '../../model/collections.ts';
import { folderOf, foldersUp, toRepositoryPath } from '../../workspace/paths.ts';

export interface CompilerError {
  file: string;
  message: string;
}

const WITHOUT_TSCONFIG: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  jsx: ts.JsxEmit.Preserve,
  allowImportingTsExtensions: true,
  experimentalDecorators: true,
  strict: false,
};

/** Stricter than the repository may be, which is harmless: only errors that the base lacks count. */
const ALWAYS: ts.CompilerOptions = { allowJs: true, checkJs: true, noCheck: false };

/** The program holds only the files concerned, so it cannot answer for what a project lists. */
const PARTIAL: ts.CompilerOptions = { composite: false, rootDir: '/' };

const AMBIENT = /^\s*declare (?:global|module)\b/m;

const absolute = (file: string): string => ts.sys.resolvePath(file).replaceAll('\\', '/');

type ConfigReader = (file: string) => ts.ParsedCommandLine | undefined;

function readConfig(file: string): ts.ParsedCommandLine | undefined {
  if (!ts.sys.fileExists(file)) return undefined;
  return ts.getParsedCommandLineOfConfigFile(file, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} });
}

/** The nearest tsconfig that lists the file, references included; failing that, the nearest. */
function configOf(file: string, read: ConfigReader): ts.ParsedCommandLine | undefined {
  const nearby = foldersUp(folderOf(file))
    .flatMap((folder) => ['tsconfig.json', 'jsconfig.json'].flatMap((name) => read(path.resolve(folder, name)) ?? []))
    .flatMap((config) => [
      config,
      ...(config.projectReferences ?? []).flatMap((other) => read(ts.resolveProjectReferencePath(other)) ?? []),
    ]);
  return nearby.find(({ fileNames }) => fileNames.includes(absolute(file))) ?? nearby[0];
}

const parsedFiles = new Map<string, ts.SourceFile>();

function cachingHost(options: ts.CompilerOptions): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, format) => {
    const key = `${options['configFilePath']} ${name}`;
    const known = parsedFiles.get(key);
    if (known && (name.includes('/node_modules/') || known.text === host.readFile(name))) return known;
    const parsed = getSourceFile(name, format);
    if (parsed) parsedFiles.set(key, parsed);
    return parsed;
  };
  return host;
}

const isAmbient = memoize((file: string) => file.endsWith('.d.ts') || AMBIENT.test(ts.sys.readFile(file) ?? ''));

function errorsUnder(config: ts.ParsedCommandLine | undefined, files: readonly string[]): CompilerError[] {
  const own = config?.options ?? WITHOUT_TSCONFIG;
  const options = { types: ['*'], ...own, ...ALWAYS, ...PARTIAL, declaration: own.declaration || own.composite };
  const rootNames = [...files.map(absolute), ...(config?.fileNames.filter(isAmbient) ?? [])];
  const program = ts.createProgram({ rootNames, options, host: cachingHost(options) });
  return files
    .flatMap((file) => program.getSourceFile(absolute(file)) ?? [])
    .flatMap((source) =>
      [
        ...program.getSyntacticDiagnostics(source),
        ...program.getSemanticDiagnostics(source),
        ...(options.declaration ? program.getDeclarationDiagnostics(source) : []),
      ].map(({ code, messageText }) => ({
        file: toRepositoryPath(process.cwd(), source.fileName),
        message: `TS${code}: ${typeof messageText === 'string' ? messageText : messageText.messageText}`,
      })),
    );
}

/** Syntax, type and declaration errors in those of the files that exist. */
export function typeErrorsIn(files: readonly string[]): CompilerError[] {
  const read = memoize(readConfig);
  const present = files.filter((file) => ts.sys.fileExists(file));
  return [...groupBy(present, (file) => configOf(file, read))].flatMap(([config, group]) => errorsUnder(config, group));
}
