import { isMarkdown } from './markdown.ts';

/** Documents that record the past, or that are copied elsewhere before anyone reads them. */
const RECORD =
  /(?:^|\/)(?:change.?log|changes|history|news|release.?notes?)[^/]*$|(?:^|\/)(?:\.changeset|changelogs?|releases|archived?|versioned_docs|[\w-]*templates?|examples?|tests?|__\w+__)\/|template\.\w+$/i;

/** Documents about what was or may be, where a path or script need not exist today. */
const NOT_OF_TODAY =
  /(?:^|[/_.-])(?:plans?|planning|proposals?|rfcs?|adrs?|decisions|specs?|prds?|roadmap|todo|tasks?|reports?|summary|analysis|research|reviews?|audit|migrations?|upgrad\w+|blog|posts|tutorials?|refactor\w*|strategy|phase|spike|ideas?|recommendations?|assets|skills|commands|prompts|\d{4}-\d\d-\d\d)[/_.-]/i;

/** What a tool keeps in its own folder, other than instructions for agents. */
const TOOLS_OWN = /^\.(?!github\/|[\w-]+\/(?:rules|steering|[A-Z]+\.md))/;

/** The pages of a product's site speak of the reader's project. */
const FOR_USERS = /\.mdx$|(?:^|\/)content\//;

const GUIDE = /(?:^|\/)(?:AGENTS|CLAUDE)\.md$/i;

export function isAgentGuide(file: string): boolean {
  return GUIDE.test(file);
}

export function isLivingDocument(file: string): boolean {
  return isMarkdown(file) && !RECORD.test(file);
}

export function describesToday(file: string): boolean {
  return isLivingDocument(file) && ![NOT_OF_TODAY, TOOLS_OWN, FOR_USERS].some((kind) => kind.test(file));
}

/** A line that speaks of something as an example, as still to be made, or as gone. */
export function isHypothetical(line: string): boolean {
  return /\be\.g\b|example|such as|\brepo(?:sitory)?,|\blike\b|\byour?\b|\b(?:creat|generat|remov|delet|renam|mov|replac|propos)(?:e|es|ed|ing)\b|\b(?:add|new|old|formerly|previously|legacy|future|planned|optional|if|would|could|never|not|no)\b|n't/i.test(
    line.replace(/`[^`]*`/g, ''),
  );
}
