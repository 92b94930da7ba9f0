import { formatOf } from "@/lib/domain/documents";
import { MAX_PIXELS, type Pixels } from "../attachments/fit-image";

/** Decodes what sharp cannot: a HEIC photo, upright, or a BMP. Null if it is damaged or too large. */
export function decodePixels(bytes: Uint8Array): Promise<Pixels | null> {
  return (formatOf(bytes) === "heic" ? decodeHeic(bytes) : decodeBmp(bytes)).catch(() => null);
}

async function decodeHeic(buffer: Uint8Array): Promise<Pixels | null> {
  const { default: heic } = await import("heic-decode");
  const images = await heic.all({ buffer });
  try {
    const [first] = images;
    return first && first.width * first.height <= MAX_PIXELS ? await first.decode() : null;
  } finally {
    images.dispose();
  }
}

async function decodeBmp(bytes: Uint8Array): Promise<Pixels> {
  const { decode } = await import("bmp-ts");
  const options = { toRGBA: true, maxResolutionInMP: MAX_PIXELS / 1e6 };
  const { width, height, data } = decode(Buffer.from(bytes), options);
  // Most have no transparency, and leave its byte at zero.
  let alpha = 3;
  while (data[alpha] === 0) alpha += 4;
  if (alpha >= data.length) for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return { width, height, data };
}
