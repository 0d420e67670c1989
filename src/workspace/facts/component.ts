const SCRIPT_OR_COMMENT = /<!--[^]*?-->|(<script(?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?(?<!\/)>)([^]*?)<\/script\s*>/gi;
const FRONT_MATTER = /^(\s*---)([^]*?\n)---/;
const NOT_CODE = /\stype\s*=\s*["'](?!module|text\/(java|type)script)/i;

/** Separates the scripts of a Vue, Svelte or Astro file from its markup. In `script`, all else is blanked out. */
export function splitComponent(file: string, text: string): { script: string; markup: string } {
  const frontMatter = file.endsWith('.astro') ? FRONT_MATTER.exec(text) : null;
  let script = '';
  let markup = '';
  for (const match of [...(frontMatter ? [frontMatter] : []), ...text.matchAll(SCRIPT_OR_COMMENT)]) {
    const [, opening, code] = match;
    if (opening === undefined || code === undefined || NOT_CODE.test(opening) || match.index < script.length) continue;
    const gap = text.slice(script.length, match.index + opening.length);
    markup += gap;
    script += gap.replace(/[^\r\n]/g, ' ') + code;
  }
  return { script, markup: markup + text.slice(script.length) };
}

/** Every name that markup may take from its script: `a`, `a.b`, `<my-part>` as MyPart, `v-focus` and `$store`. */
export function namesInMarkup(markup: string): { name: string; member?: string }[] {
  return [...markup.matchAll(/([\p{L}_$][\p{L}\p{N}_$-]*)(?=(?:\.([\p{L}\p{N}_$]+))?)/gu)].flatMap(
    ([, word = '', member]) => {
      const camel = word.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
      const spellings = [...word.split('-'), camel, camel[0]!.toUpperCase() + camel.slice(1), word.replace(/^\$/, '')];
      return [...new Set(spellings)].map((name) => ({ name, member }));
    },
  );
}
