import { detect } from "chardet";
import iconv from "iconv-lite";

/** Guessing is slow, and more text than this does not improve it. */
const SAMPLE_BYTES = 64_000;
/** With fewer bytes outside ASCII, a guess is chance: "25°C" would be Chinese. */
const MIN_TELLING_BYTES = 8;
const WESTERN = "windows-1252";

/** Text in any encoding, without its byte-order mark or the NULs that pad fixed-width exports. */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  return iconv.decode(bytes, encoding).replaceAll("\0", "");
}

/**
 * Any answer but "UTF-8" is a guess, which its reader should be told. Bytes that are not the whole
 * file may end inside a character.
 */
export function encodingOf(bytes: Uint8Array, isWhole = true): string {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: !isWhole });
    return "UTF-8";
  } catch {
    const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - SAMPLE_BYTES / 2);
    return guessEncoding(bytes.subarray(start, start + SAMPLE_BYTES));
  }
}

function guessEncoding(sample: Uint8Array): string {
  const guess = detect(sample) ?? WESTERN;
  if (/^UTF-(16|32)/.test(guess)) return guess;
  // A stray byte or a cut end among other characters of UTF-8 does not make it something else.
  const text = new TextDecoder().decode(sample);
  const broken = text.split("\uFFFD").length - 1;
  const sound = text.replace(/[\0-\x7f\uFFFD]/g, "").length;
  if (sound > 0 && (guess === "UTF-8" || broken === 1)) return "UTF-8";
  const isTelling = sample.filter((byte) => byte > 127).length >= MIN_TELLING_BYTES;
  // Latin-1 lacks the euro sign and the quotes that may come after the sample.
  return isTelling && !["UTF-8", "ISO-8859-1"].includes(guess) ? guess : WESTERN;
}
