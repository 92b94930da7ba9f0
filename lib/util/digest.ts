import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** The SHA-256 of a text in hexadecimal, or its first `digits`. Many are stored, so it cannot change. */
export function sha256Hex(text: string, digits?: number): string {
  return digestOfBytesNow(utf8ToBytes(text)).slice(0, digits);
}

/** For bytes that this thread has just made, which took it longer than this does. */
export function digestOfBytesNow(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes));
}

export function shortDigestOf(text: string): string {
  return sha256Hex(text, 10);
}

/** The SHA-256 of bytes in hexadecimal. The platform computes it, so a large file holds nothing up. */
export async function digestOfBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}
