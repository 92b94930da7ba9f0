import type { Author } from "./principal";

/** A piece of a snippet, marked if it matches a search term. */
export interface SnippetFragment {
  text: string;
  marked: boolean;
}

/** A title or a message that holds every word of a query. */
export interface SearchHit {
  kind: "title" | "message";
  sessionId: string;
  rootId: string;
  chatTitle: string;
  /** Null unless it is in a child. */
  childLabel: string | null;
  /** Null for a title, and for a message that is still pending. */
  seq: number | null;
  /** Null for a title. */
  author: Author | null;
  createdAt: number;
  snippet: SnippetFragment[];
}

export interface SearchHitPage {
  hits: SearchHit[];
  next: string | null;
}
