import type { Thread } from "@/lib/domain/comments";
import type { Message } from "@/lib/domain/message";
import type { Child, Session } from "@/lib/domain/session";

/** Writes one export, piece by piece: the session, its messages, then each descendant and its own. */
export interface ExportFormatter {
  extension: string;
  mediaType: string;
  session(session: Session, exportedAt: number): string;
  /** `path` holds the labels from the exported session's child down to this one. */
  child(child: Child, path: string[], threads: Thread[]): string;
  /** `threads` are the comments on it and on its calls. Above, on an external child's result. */
  message(message: Message, threads: Thread[]): string;
  end(): string;
}
