import { imageSize } from "image-size";
import { rasterTypeOf } from "@/lib/domain/files";
import type { KeptFile } from "@/lib/domain/shown-files";
import { svgRootOf } from "@/lib/domain/svg";

/** A photo's size comes after its thumbnail and its colour profile. */
export const IMAGE_HEADER_BYTES = 1_000_000;
/** For an image that states none, as an SVG need not. */
const ASSUMED_SIZE = { width: 640, height: 400 };
/** From this orientation on, a photo is stored on its side. */
const FIRST_TURNED = 5;

/** How large a browser draws the image that begins with these bytes. Undefined if it draws none. */
export function drawnSizeOf(opening: Uint8Array): KeptFile["image"] {
  const root = svgRootOf(opening);
  if (!root && !rasterTypeOf(opening)) return undefined;
  try {
    const { width, height, orientation } = imageSize(
      root ? new TextEncoder().encode(root) : opening,
    );
    if (!(width > 0 && height > 0)) return ASSUMED_SIZE;
    return (orientation ?? 0) >= FIRST_TURNED
      ? { width: height, height: width }
      : { width, height };
  } catch {
    return ASSUMED_SIZE;
  }
}
