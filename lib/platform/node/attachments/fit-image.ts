import type { Sharp } from "sharp";
import type { Picture } from "@/lib/domain/documents";
import { checkPage } from "../../common/documents/refusals";

/** Providers shrink a larger image themselves, or refuse it. */
const MAX_SIDE = 2_000;
/** So that many fit in one request. */
const MAX_UNCHANGED_BYTES = 1_000_000;
export const MAX_PIXELS = 120_000_000;
const TIMEOUT_SECONDS = 20;

/** Four bytes for each pixel: red, green, blue and opacity. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/**
 * A PNG, JPEG, GIF or WebP image as every provider takes it: small, upright and still. Null if it
 * cannot be decoded. The library does its work on threads of its own.
 */
export async function fitImage(bytes: Uint8Array): Promise<Uint8Array | null> {
  const { default: sharp } = await import("sharp");
  try {
    const image = sharp(bytes, { limitInputPixels: MAX_PIXELS, failOn: "error" });
    const { width, height, pages = 1, orientation = 1 } = await image.metadata();
    // Done even for an image that needs no change, since only decoding shows damage.
    const fitted = await asJpeg(image);
    const isSmall = bytes.length <= MAX_UNCHANGED_BYTES && Math.max(width, height) <= MAX_SIDE;
    return isSmall && pages === 1 && orientation === 1 ? bytes : fitted;
  } catch {
    return null;
  }
}

/** One page of a TIFF, counted from 1. */
export async function fitTiffPage(bytes: Uint8Array, page: number): Promise<Picture> {
  const { default: sharp } = await import("sharp");
  const options = { limitInputPixels: MAX_PIXELS, failOn: "error" } as const;
  const { pages = 1 } = await sharp(bytes, options).metadata();
  checkPage(page, pages);
  return { bytes: await asJpeg(sharp(bytes, { ...options, page: page - 1 })), pages };
}

export async function fitPixels({ width, height, data }: Pixels): Promise<Uint8Array> {
  const { default: sharp } = await import("sharp");
  return asJpeg(sharp(data, { raw: { width, height, channels: 4 } }));
}

function asJpeg(image: Sharp): Promise<Uint8Array> {
  return image
    .autoOrient()
    .resize(MAX_SIDE, MAX_SIDE, { fit: "inside", withoutEnlargement: true })
    .flatten({ background: "white" })
    .jpeg({ quality: 85 })
    .timeout({ seconds: TIMEOUT_SECONDS })
    .toBuffer();
}
