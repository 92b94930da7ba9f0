/** A PNG, and the size at which it is shown. */
export interface Png {
  bytes: ArrayBuffer;
  width: number;
  height: number;
}

export const SVG_TYPE = "image/svg+xml";
const MAX_SIDE_PX = 3_000;

/** Any image that the browser can show, as a PNG. An SVG gets two dots to a pixel. */
export async function pngOf(file: Blob): Promise<Png> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = file.type === SVG_TYPE ? 2 : 1;
  const { naturalWidth: width, naturalHeight: height } = image;
  const factor = Math.min(scale, MAX_SIDE_PX / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * factor), Math.ceil(height * factor));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { bytes: await (await canvas.convertToBlob()).arrayBuffer(), width, height };
}
