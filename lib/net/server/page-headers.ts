import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

const NONCE_BYTES = 16;
const NOT_A_PAGE = /^\/(api|_next\/static)\//;
/** The share dialog frames these, so that its preview is the visitor's very page. */
const PREVIEW_PAGE = /^\/share\/preview_/;

/**
 * The security headers of one answer, or undefined if `path` is no page. Next takes its scripts'
 * nonce from the request's `content-security-policy`, so the platform sets that on both.
 */
export function pageHeaders(path: string): Record<string, string> | undefined {
  if (NOT_A_PAGE.test(path)) return undefined;
  const nonce = `'nonce-${bytesToHex(randomBytes(NONCE_BYTES))}'`;
  const isPreview = PREVIEW_PAGE.test(path);
  const policy = [
    "default-src 'self'",
    `script-src 'self' ${nonce}`,
    `style-src 'self' ${nonce}`,
    // React draws `style` as an attribute, which can load nothing that the rest forbids.
    "style-src-attr 'unsafe-inline'",
    // A chart becomes a PNG by way of an image that the page has made itself.
    "img-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${isPreview ? "'self'" : "'none'"}`,
  ];
  return {
    "content-security-policy": policy.join("; "),
    "x-frame-options": isPreview ? "SAMEORIGIN" : "DENY",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
    "x-dns-prefetch-control": "off",
    "x-robots-tag": "noindex, nofollow, noarchive",
    // An address can hold a token.
    "referrer-policy": path.startsWith("/share/") ? "no-referrer" : "same-origin",
  };
}
