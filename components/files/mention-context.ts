// All that Markdown needs before it meets a file. The rest loads on demand.
import { createContext, type CSSProperties, type ReactNode } from "react";
import type { KeptFile, ShownFile } from "@/lib/domain/shown-files";

/**
 * What a stored text shows. One that is streaming has kept nothing yet, so it shows `current` files.
 * So does a Markdown file, whose addresses start from its `folder`.
 */
export type ShownFiles = ShownFile[] | "current" | { folder: string };

export const ShownFilesContext = createContext<ShownFiles | undefined>(undefined);

/** One link cannot hold another. */
export const InsideLink = createContext(false);

export interface MentionProps {
  address: string;
  /** A link's words, or an image's description. */
  content: { words: ReactNode } | { alt: string };
  /** What is drawn if the address is no file's. */
  children: ReactNode;
}

/** An image has its final size before it loads, so that nothing moves. */
export function boxOf({ width, height }: NonNullable<KeptFile["image"]>): CSSProperties {
  return {
    width: `min(${width}px, var(--image-height) * ${width / height})`,
    aspectRatio: `${width} / ${height}`,
  };
}
