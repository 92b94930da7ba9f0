import { Problem } from "@/lib/util/problem";
import type { Archive } from "./archive";
import { marked } from "./marks";
import { all } from "./xml";

const CHAPTER = /\.x?html?$/i;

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
  for (const chapter of archive.names.filter((name) => CHAPTER.test(name))) {
    const html = await archive.text(chapter);
    // A chapter in an older encoding is left to anydoc, which follows its declaration.
    if (html.includes("\uFFFD")) continue;
    archive.setText(
      chapter,
      html.replace(
        /(<su([pb])\b[^<>]*>(?:<[a-z][^<>]*>)*)([^<]+)/g,
        (_, tags: string, last: string, words: string) =>
          tags + marked(last === "p" ? "raised" : "lowered", words),
      ),
    );
  }
}
