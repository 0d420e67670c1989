export function parseCode(code) {
  const match = /^SAVE(\d\d)$/.exec(code);
  return match ? { percent: Number(match[1]) } : undefined;
}
