import type { ShareDetail, LinkTerms } from "./shares";
import { stepQuery, type StepAddress } from "./step-address";

/** A token travels in addresses and headers, whose size is limited. */
const MAX_PREVIEW_QUERY_CHARS = 3_000;
const PREVIEW = /^preview_(conversation|full)_(\w+)(?:-((?:[A-Za-z\d]{4})*(?:[A-Za-z\d]{2,3})?))?$/;

/** The terms that change what a link shows. */
export type LinkContentTerms = Pick<
  LinkTerms,
  "detail" | "childTranscripts" | "comments" | "files"
>;

/** The page of a link, or of a descendant of what it shares. With `step`, it opens there. */
export function sharePath(
  token: string,
  childId?: string,
  step: StepAddress | number | null = null,
): string {
  const child = childId === undefined ? "" : `/${encodeURIComponent(childId)}`;
  return `/share/${encodeURIComponent(token)}${child}${stepQuery(step)}`;
}

/**
 * Stands for a link that does not exist yet, with as many of its files as fit. It is no secret: it
 * works only for the chat's owner.
 */
export function previewToken(sessionId: string, shown: LinkContentTerms): string {
  const query = new URLSearchParams({ children: String(shown.childTranscripts) });
  if (shown.comments) query.set("comments", "true");
  for (const path of shown.files) {
    query.append("file", path);
    if (String(query).length > MAX_PREVIEW_QUERY_CHARS) query.delete("file", path);
  }
  // No character of a query becomes a "+" or a "/" in base64.
  return `preview_${shown.detail}_${sessionId}-${btoa(String(query)).replaceAll("=", "")}`;
}

export function parsePreviewToken(
  token: string,
): (LinkContentTerms & { sessionId: string }) | undefined {
  const [, detail, sessionId, encoded = ""] = PREVIEW.exec(token) ?? [];
  if (sessionId === undefined) return undefined;
  const query = new URLSearchParams(atob(encoded));
  return {
    sessionId,
    detail: detail as ShareDetail,
    childTranscripts: query.get("children") !== "false",
    comments: query.has("comments"),
    files: query.getAll("file"),
  };
}
