import { detect } from "chardet";
import iconv from "iconv-lite";
import type { ExtractedText } from "./documents";

/** Text that is not plain UTF-8, which is all that the tools read. Its encoding can only be guessed. */
export function decodeText(bytes: Uint8Array): ExtractedText {
  const encoding = detect(bytes) ?? "";
  if (!iconv.encodingExists(encoding)) return { warning: "It is not UTF-8. Save it as that." };
  const warning = `It is not plain UTF-8, and was read as ${encoding}. If letters are wrong, save it as UTF-8.`;
  return { text: iconv.decode(bytes, encoding).replaceAll("\0", ""), warning };
}
