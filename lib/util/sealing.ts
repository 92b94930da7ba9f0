import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";

const NONCE_BYTES = 12;

/** Encrypts keys for storage. A key opens only for the address that it was sealed for. */
export interface Sealer {
  seal(apiKey: string, address: string): Promise<string>;
  /** Null if the secret, the address or the sealed text has changed. */
  open(sealed: string, address: string): Promise<string | null>;
}

const bytesOf = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

export async function createSealer(secret: string): Promise<Sealer> {
  const { subtle } = crypto;
  // Derived, since the same secret serves other purposes too.
  const key = await subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: bytesOf("skein model keys") },
    await subtle.importKey("raw", bytesOf(secret), "HKDF", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt", "decrypt"],
  );
  const cipher = (iv: Uint8Array<ArrayBuffer>, address: string): AesGcmParams => ({
    name: "AES-GCM",
    iv,
    additionalData: bytesOf(address),
  });

  return {
    async seal(apiKey, address) {
      const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
      const sealed = await subtle.encrypt(cipher(nonce, address), key, bytesOf(apiKey));
      return bytesToHex(nonce) + bytesToHex(new Uint8Array(sealed));
    },
    async open(sealed, address) {
      try {
        const bytes = hexToBytes(sealed);
        const algorithm = cipher(bytes.slice(0, NONCE_BYTES), address);
        return new TextDecoder().decode(
          await subtle.decrypt(algorithm, key, bytes.slice(NONCE_BYTES)),
        );
      } catch {
        return null;
      }
    },
  };
}
