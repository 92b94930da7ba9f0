import { encode } from "bmp-ts";
import sharp from "sharp";
import { expect, test } from "vitest";
import { reader, saved, signal } from "./formats";

const filled = (background: string, width = 8, height = 8) =>
  sharp({ create: { width, height, channels: 3, background } });

/** Its size, and which of red, green and blue its first pixel is. */
async function seen(file: Uint8Array, page = 1) {
  const { bytes, pages } = await reader.picture(file, page, signal);
  const { format, width, height } = await sharp(bytes).metadata();
  const pixel = await sharp(bytes).raw().toBuffer();
  const colors = ["red", "green", "blue"].filter((_, at) => pixel[at] > 127);
  return `${format} ${width}x${height} ${colors.join()} of ${pages}`;
}

test("a HEIC photo is shown upright", async () => {
  // Stored as 128 by 64, red on the left, with a quarter turn.
  expect(await seen(saved("turned.heic"))).toBe("jpeg 64x128 red of 1");
});

test.each([24, 32] as const)(
  "a BMP of %i bits is shown, though it states no opacity",
  async (bitPP) => {
    const data = Buffer.alloc(8 * 4 * 4, Uint8Array.of(0, 255, 0, 0));
    expect(await seen(encode({ data, width: 8, height: 4, bitPP }).data)).toBe(
      "jpeg 8x4 blue of 1",
    );
  },
);

test("each page of a TIFF is shown", async () => {
  const pages = await Promise.all(["red", "blue"].map((color) => filled(color).png().toBuffer()));
  const fax = await sharp(pages, { join: { animated: true } })
    .tiff()
    .toBuffer();
  expect([await seen(fax), await seen(fax, 2)]).toEqual([
    "jpeg 8x8 red of 2",
    "jpeg 8x8 blue of 2",
  ]);
  await expect(seen(fax, 3)).rejects.toThrow("It has 2 pages, so there is no page 3.");
});

test("a large photo is made small", async () => {
  expect(await seen(await filled("red", 4_000, 1_000).jpeg().toBuffer())).toBe(
    "jpeg 2000x500 red of 1",
  );
});

test.each([
  [saved("turned.heic").subarray(0, 200), "The image is damaged or has too many pixels."],
  [Buffer.from("49492a00ffffffff", "hex"), "The image is damaged or has too many pixels."],
  [Buffer.from("<svg/>"), "It is neither a PDF nor an image."],
])("what cannot be shown is refused with the cause: %#", async (bytes, cause) => {
  await expect(seen(bytes)).rejects.toThrow(cause);
});
