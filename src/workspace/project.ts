import type { Settings } from '../config/schema.ts';
import type { Declaration, Export, Import, Role, Size } from '../model/facts.ts';
import type { Tree } from './tree.ts';

/** An import, resolved. With neither `to` nor `package` it names a built-in, a URL or nothing we can find. */
export interface Edge extends Import {
  from: string;
  /** The file of this repository that it loads. */
  to?: string;
  /** The package that it names, a workspace's included. */
  package?: string;
  /** Where a file of this repository was expected and is not. */
  missing?: string;
}

export interface Origin {
  file: string;
  /** The name that the declaring file exports, or `*` when a whole module is passed on. */
  name: string;
  /** The re-exporting files passed on the way. */
  route: string[];
}

export interface Graph {
  edgesFrom(file: string): readonly Edge[];
  edgesTo(file: string): readonly Edge[];
  /** Follows re-exports to the file that declares what `file` exports as `name`. */
  originOf(file: string, name: string): Origin | undefined;
  /** The files from `file`, along `export *`, to the one that itself exports or re-exports `name`. */
  starRoute(file: string, name: string): string[] | undefined;
}

/** Where each file stands in the layers and domains of the settings. */
export interface Architecture {
  layerOf(file: string): string | undefined;
  /** The domain's folder. */
  domainOf(file: string): string | undefined;
  isProvider(file: string): boolean;
  /** Whether a direct import would break neither the layer order nor a domain's boundary. */
  mayImport(from: string, to: string): boolean;
  /** Whether `to` is in a later layer than `from`, and not a provider. */
  breaksOrder(from: string, to: string): boolean;
  /** Whether `to` is inside another domain than that of `from`, and neither its index nor a provider. */
  breaksBoundary(from: string, to: string): boolean;
  /** The index file of a domain, if it has one. */
  indexOf(domain: string): string | undefined;
}

export interface Module {
  file: string;
  role: Role;
  exports: Export[];
  declarations: Declaration[];
  /** Loading it may do something, leaving aside what it imports. */
  effects: boolean;
  size: Size;
}

/** The fields of a package.json that we read. */
export interface Manifest {
  name?: string;
  private?: boolean;
  scripts?: Record<string, string>;
  [field: string]: unknown;
}

export interface Package {
  /** The folder of its package.json: '' at the root. */
  dir: string;
  manifest: Manifest;
}

/** A repository as rules, scanners and refactors see it. */
export interface Project extends Architecture {
  tree: Tree;
  settings: Settings;
  /** Every JavaScript, TypeScript, Vue, Svelte and Astro file that parsed. */
  modules: ReadonlyMap<string, Module>;
  graph: Graph;
  packages: readonly Package[];
  /** The nearest package.json above a file. */
  packageOf(file: string): Package | undefined;
  roleOf(file: string): Role;
  /** Loaded from outside the import graph: by a package.json, a framework, a tool or a path in a string. */
  isEntry(file: string): boolean;
  /** Whether users we cannot see may reach this top-level declaration, through an entry point's exports. */
  isPublished(file: string, local: string): boolean;
  /** Whether anything but dead code reaches the file or, with `local`, that top-level declaration. */
  isLive(file: string, local?: string): boolean;
  /** Like `isLive`, leaving out what only tests reach. */
  isShipped(file: string, local?: string): boolean;
}
