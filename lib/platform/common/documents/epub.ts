import { Problem } from "@/lib/util/problem";
import type { Archive } from "./archive";
import { marked, type Mark } from "./marks";
import { all } from "./xml";

const CHAPTER = /\.x?html?$/i;
const INLINE = /<(sup|sub|span)\b([^<>]*)(?<!\/)>((?:<(?:a|i|b|em|small)\b[^<>]*>)*)([^<]+)/g;

/** Marks the superscripts and subscripts, which anydoc would flatten. */
export async function markEpub(archive: Archive): Promise<undefined> {
  // A book that is free to read may still have its fonts listed here.
  const encrypted = all(
    await archive.xml("META-INF/encryption.xml"),
    "CipherReference",
    "enc:CipherReference",
  );
  if (encrypted.some(({ attribs }) => CHAPTER.test(attribs.URI ?? ""))) {
    throw new Problem(422, "It is locked against copying (DRM), so its text cannot be read.");
  }
  const styles = archive.names.filter((name) => name.endsWith(".css"));
  const classes = shiftedClasses(
    (await Promise.all(styles.map((name) => archive.text(name)))).join(""),
  );
  const markOf = (name: string, attributes: string): Mark | undefined => {
    if (name !== "span") return name === "sup" ? "raised" : "lowered";
    const names = /class=["']([^"']*)/.exec(attributes)?.[1]?.split(" ") ?? [];
    return shiftOf(attributes) ?? names.map((one) => classes.get(one)).find(Boolean);
  };
  for (const chapter of archive.names.filter((name) => CHAPTER.test(name))) {
    const html = await archive.text(chapter);
    // A chapter in an older encoding is left to anydoc, which follows its declaration.
    if (html.includes("\uFFFD")) continue;
    const withMarks = html.replace(
      INLINE,
      (whole, name: string, attributes: string, inner: string, words: string) => {
        const mark = markOf(name, attributes);
        return mark ? `<${name}${attributes}>${inner}${marked(mark, words)}` : whole;
      },
    );
    archive.setText(chapter, withMarks);
  }
}

function shiftedClasses(css: string): Map<string, Mark | undefined> {
  const rules = [...css.matchAll(/\.([\w-]+)\s*\{([^{}]*)\}/g)];
  return new Map(rules.map(([, name = "", style = ""]) => [name, shiftOf(style)]));
}

/** LibreOffice moves the text by `top`. */
function shiftOf(style: string): Mark | undefined {
  if (/vertical-align:\s*super|(?<!-)top:\s*-0?\.\d+em/.test(style)) return "raised";
  return /vertical-align:\s*sub|(?<!-)top:\s*0?\.\d+em/.test(style) ? "lowered" : undefined;
}
