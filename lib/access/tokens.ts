import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";

/** Null if there is none. Other schemes, such as a proxy's Basic, are not meant for us. */
export function bearerTokenIn(headers: Headers): string | null {
  return /^bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? null;
}

/** A test for these secrets whose time says nothing about their content or their length. */
export function matcherOf(secrets: string[]): (candidate: string) => boolean {
  const digests = secrets.map(digestOf);
  return (candidate) => {
    const given = digestOf(candidate);
    return digests.some(
      (digest) => digest.reduce((differing, byte, at) => differing | (byte ^ given[at]!), 0) === 0,
    );
  };
}

/** 192 random bits, as letters and digits. */
export function randomToken(): string {
  return bytesToHex(randomBytes(24));
}

/** What is stored in place of a token. Tokens are random, so a fast hash is enough. */
export function hashOf(token: string): string {
  return bytesToHex(digestOf(token));
}

function digestOf(text: string): Uint8Array {
  return sha256(utf8ToBytes(text));
}
