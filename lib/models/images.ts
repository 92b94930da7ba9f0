import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import type { ImagePart, Part } from "@/lib/domain/message";
import type { Protocol } from "@/lib/domain/models";
import { ignoreProblem } from "@/lib/util/problem";
import type { ModelRequest } from "./model";

/** Past twenty, Anthropic also demands that each is small. */
const MAX_IMAGES = 20;
/** As base64 they stay under the 20 MB that Google allows a request. */
const MAX_TOTAL_BYTES = 13_000_000;
const MEDIA_TYPES = new Set(["image/png", "image/jpeg", "image/webp", "image/gif"]);
const CHUNK_BYTES = 8_192;

/** The base64 of each image that a request shows. */
export type LoadedImages = ReadonlyMap<Part, string>;

export type UserContent =
  | { type: "text"; text: string }
  | { type: "image"; mediaType: string; data: string };

/** Reads the newest images that fit. The rest, and any that cannot be read, are only named. */
export async function loadImages(
  parts: readonly ImagePart[],
  protocol: Protocol,
  readImage: ModelRequest["readImage"],
): Promise<LoadedImages> {
  const images = new Map<Part, string>();
  const maxBytes = protocol === "anthropic" ? MAX_IMAGE_BYTES : MAX_TOTAL_BYTES;
  let room = MAX_TOTAL_BYTES;
  for (const part of parts.slice(-MAX_IMAGES).toReversed()) {
    if (!MEDIA_TYPES.has(part.mediaType)) continue;
    const bytes = await readImage?.(part.file).catch(ignoreProblem);
    if (!bytes?.length || bytes.length > Math.min(maxBytes, room)) continue;
    room -= bytes.length;
    images.set(part, base64Of(bytes));
  }
  return images;
}

/** Converts a user message's parts, merging adjacent text and dropping blank text. */
export function toUserContent(parts: readonly Part[], images: LoadedImages): UserContent[] {
  const content: UserContent[] = [];
  for (const part of parts) {
    const data = images.get(part);
    const text = textOrPlaceholder(part);
    const last = content.at(-1);
    if (data && part.type === "image")
      content.push({ type: "image", mediaType: part.mediaType, data });
    else if (!text.trim()) continue;
    else if (last?.type === "text") last.text += `\n\n${text}`;
    else content.push({ type: "text", text });
  }
  return content.length > 0 ? content : [{ type: "text", text: "(Empty.)" }];
}

function textOrPlaceholder(part: Part): string {
  if (part.type !== "image") return "text" in part ? part.text : "";
  return `[The image ${JSON.stringify(part.name)} cannot be shown to you. Say so if it matters.]`;
}

function base64Of(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK_BYTES));
  }
  return btoa(binary);
}
