/** What may come before the root: a declaration, a document type, comments and space. */
const PROLOGUE = /\s+|<\?[^>]*>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^\]]*\])?\s*>/iy;
const ROOT = /^<svg(?:\s[^>]*)?>/;
const SEARCHED_BYTES = 16_000;

/** The opening tag of an SVG image. Undefined for anything else, such as a page that holds one. */
export function svgRootOf(bytes: Uint8Array): string | undefined {
  const opening = new TextDecoder().decode(bytes.subarray(0, SEARCHED_BYTES));
  const prologue = new RegExp(PROLOGUE);
  let at = 0;
  while (prologue.test(opening)) at = prologue.lastIndex;
  return ROOT.exec(opening.slice(at))?.[0];
}

/** An SVG image as a browser draws it. Models often leave out its namespace, as HTML lets them. */
export function drawableSvg(bytes: Uint8Array<ArrayBuffer>): BodyInit | undefined {
  const root = svgRootOf(bytes);
  if (root === undefined || /\sxmlns\s*=/.test(root)) return root && bytes;
  const named = `<svg xmlns="http://www.w3.org/2000/svg"${root.slice("<svg".length)}`;
  return new TextDecoder().decode(bytes).replace(root, () => named);
}
