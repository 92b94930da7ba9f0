import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { sha256Hex } from "@/lib/util/digest";

/** Null if there is none. Other schemes, such as a proxy's Basic, are not meant for us. */
export function bearerTokenIn(headers: Headers): string | null {
  return /^bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? null;
}

/** Compares a candidate with the secrets, in a time that reveals neither content nor length. */
export function constantTimeMatcher(secrets: string[]): (candidate: string) => boolean {
  const bytesOf = (text: string): Uint8Array => sha256(utf8ToBytes(text));
  const digests = secrets.map(bytesOf);
  return (candidate) => {
    const given = bytesOf(candidate);
    return digests.some(
      (digest) =>
        digest.reduce((differing, byte, at) => differing | (byte ^ (given[at] ?? 0)), 0) === 0,
    );
  };
}

/** 192 random bits, as letters and digits. */
export function randomToken(): string {
  return bytesToHex(randomBytes(24));
}

/** What is stored in place of a token. Tokens are random, so a fast hash is enough. */
export function hashToken(token: string): string {
  return sha256Hex(token);
}
