// just-bash decodes data as UTF-8 in many places, and loses a byte-order mark or an invalid byte
// each time. So inside the shell, characters from Unicode's private area stand in for those.

/** The stand-in for a byte from 0x80 to 0xff is this plus the byte. */
const BYTE_BASE = 0xef00;
const BOM = 0xfeff;
const BOM_STAND_IN = 0xef7f;
const STAND_INS = /[\uef7f-\uefff]/g;

/** Valid UTF-8 with no byte-order mark, from which `withoutStandIns` gives back the same bytes. */
export function withStandIns(bytes: Uint8Array): Uint8Array {
  let out: Uint8Array | undefined;
  let size = 0;
  for (let at = 0; at < bytes.length;) {
    const code = privateCodeAt(bytes, at);
    // Data can hold a stand-in of its own, whose bytes then get one each.
    const length = isStandIn(code) ? 0 : characterLengthAt(bytes, at);
    if (length > 0 && code !== BOM) {
      for (const end = at + length; at < end; at++, size++) if (out) out[size] = bytes[at] ?? 0;
      continue;
    }
    if (!out) {
      out = new Uint8Array(at + 3 * (bytes.length - at));
      out.set(bytes.subarray(0, at));
    }
    size = put(out, size, code === BOM ? BOM_STAND_IN : BYTE_BASE + (bytes[at] ?? 0));
    at += length || 1;
  }
  return out?.subarray(0, size) ?? bytes;
}

export function withoutStandIns(bytes: Uint8Array): Uint8Array {
  const out = new Uint8Array(bytes.length);
  let size = 0;
  for (let at = 0; at < bytes.length;) {
    const code = privateCodeAt(bytes, at);
    if (code === BOM_STAND_IN) size = put(out, size, BOM);
    else out[size++] = isStandIn(code) ? code - BYTE_BASE : (bytes[at] ?? 0);
    at += isStandIn(code) ? 3 : 1;
  }
  return out.subarray(0, size);
}

/** For a model to read. Bytes that are not UTF-8 show as Latin-1, which they most often are. */
export function asReadableText(text: string): string {
  return text.replace(STAND_INS, (standIn) => {
    const code = standIn.charCodeAt(0);
    return code === BOM_STAND_IN ? "" : String.fromCharCode(code - BYTE_BASE);
  });
}

function isStandIn(code: number): boolean {
  return code >= BOM_STAND_IN && code <= BYTE_BASE + 0xff;
}

/** The character that begins here if it is from U+E000 to U+FFFF, and otherwise 0. */
function privateCodeAt(bytes: Uint8Array, at: number): number {
  const first = bytes[at] ?? 0;
  if ((first !== 0xee && first !== 0xef) || characterLengthAt(bytes, at) === 0) return 0;
  const [second, third] = [bytes[at + 1] ?? 0, bytes[at + 2] ?? 0];
  return ((first & 0x0f) << 12) | ((second & 0x3f) << 6) | (third & 0x3f);
}

/** Writes a character of three bytes, and returns where it ends. */
function put(out: Uint8Array, at: number, code: number): number {
  out[at] = 0xe0 | (code >> 12);
  out[at + 1] = 0x80 | ((code >> 6) & 0x3f);
  out[at + 2] = 0x80 | (code & 0x3f);
  return at + 3;
}

/** 0 if no valid UTF-8 character begins here. */
function characterLengthAt(bytes: Uint8Array, at: number): number {
  const first = bytes[at] ?? 0;
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  const length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  // The second byte rules out overlong forms, surrogates and all beyond U+10FFFF.
  const second = bytes[at + 1] ?? 0;
  if (second < (first === 0xe0 ? 0xa0 : first === 0xf0 ? 0x90 : 0x80)) return 0;
  if (second > (first === 0xed ? 0x9f : first === 0xf4 ? 0x8f : 0xbf)) return 0;
  for (let next = 2; next < length; next++) if ((bytes[at + next] ?? 0) >> 6 !== 0b10) return 0;
  return length;
}
