import { z } from 'zod';
import { parseStored } from '../store/stored-format.ts';

/** An issue, pull request or comment. */
export interface Post {
  /** Absent when the account was deleted. */
  author: string | undefined;
  body: string;
  url: string;
}

/** A kind of hidden note in a body, by which we find our own posts again and remember what they stand for. */
export interface Marker<Data> {
  /** The body to post: the marker, then the text, cut to GitHub's limit. */
  write(data: Data, text: string): string;
  /** The marker's data, if `login`, our own account, wrote the post. Anyone can type a marker. */
  read(post: Post, login: string): Data | undefined;
}

const MAX_BODY = 65_536;
const CUT_NOTE = '\n\n(Cut to fit.)';
const MARKER = /^<!-- entropy:([\w-]+) (\{.*\}) -->\s*$/m;

function fit(body: string): string {
  if (body.length <= MAX_BODY) return body;
  // Half a line could be half a code span, which would turn quoted text into markup.
  return body.slice(0, body.lastIndexOf('\n', MAX_BODY - CUT_NOTE.length)) + CUT_NOTE;
}

export function isBy(post: Pick<Post, 'author'>, login: string): boolean {
  return post.author?.toLowerCase() === login.toLowerCase();
}

/** The marker line of a body that we wrote, which tells it from our other posts. */
export function markerLine(body: string): string | undefined {
  return MARKER.exec(body)?.[0].trim();
}

export function withoutMarker(body: string): string {
  return body.replace(MARKER, '').trim();
}

export function defineMarker<Shape extends z.ZodRawShape>(
  kind: string,
  shape: Shape,
): Marker<z.output<z.ZodObject<Shape>>> {
  const schema = z.object(shape);
  return {
    write(data, text) {
      const json = JSON.stringify({ version: 1, ...data }).replace(
        /[<>@\u2028\u2029]|(?<=-)-/g,
        (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      // Quoted text must not pass for a marker should a person delete the real one.
      return fit(`<!-- entropy:${kind} ${json} -->\n${text.replaceAll('<!-- entropy:', '<!--  entropy:')}`);
    },
    read(post, login) {
      const [, foundKind, json] = MARKER.exec(post.body) ?? [];
      if (foundKind !== kind || !isBy(post, login)) return undefined;
      return parseStored(schema, json!, `The hidden entropy marker in ${post.url}`);
    },
  };
}

/** GitHub may hand back a body with other line ends, and without its trailing space. */
export function sameText(a: string, b: string): boolean {
  const plain = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  return plain(a) === plain(b);
}

/** One line, within GitHub's limit. */
export function fitTitle(title: string): string {
  const characters = [...title.replace(/\s+/g, ' ').trim()];
  return characters.length > 256 ? `${characters.slice(0, 255).join('')}…` : characters.join('');
}
