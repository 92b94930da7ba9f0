import { z } from "zod";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import { Problem } from "@/lib/domain/problem";
import type { Reader } from "@/lib/domain/shares";
import { openRoute, type Call, type Handler, type RouteHandler } from "./handler";
import { readQuery } from "./input";

const fileQuery = z.object({
  path: z.string().default(""),
  /** Only so many bytes from the start. */
  bytes: z.coerce.number().int().min(1).max(WORKSPACE_LIMITS.fileBytes).optional(),
  /** A share link's token, since neither an anchor nor an image can send a header. */
  share: z.string().optional(),
});

interface FileCall<Params> extends Call<{ id: string } & Params, Reader> {
  query: z.output<typeof fileQuery>;
  /** Asks anew who is reading, for an answer that takes a while. */
  identify: () => Promise<Reader>;
}

/** A route that serves files, to a share link too. */
export function fileRoute<Params = object>(
  handle: Handler<FileCall<Params>>,
): RouteHandler<{ id: string } & Params> {
  return openRoute<{ id: string } & Params>(async (call) => {
    const { links, accounts } = call.skein;
    const { headers } = call.request;
    const query = readQuery(call.request, fileQuery);
    async function identify(): Promise<Reader> {
      const reader = query.share
        ? await links.open(query.share, () => accounts.identify(headers))
        : await links.identify(headers);
      if (reader) return reader;
      throw new Problem(401, "Sign in, or send a valid API key or share token.");
    }
    return handle({ ...call, query, identify, principal: await identify() });
  });
}

/** Bytes that a browser saves, and never runs as a page of this site, whatever they hold. */
export function download(
  body: BodyInit,
  name: string,
  type = "application/octet-stream",
): Response {
  // Direction marks can make "gpj.exe" read as "exe.jpg".
  const shown = name.toWellFormed().replace(/[\p{Cc}\p{Bidi_Control}\\/]/gu, "_");
  const plain = shown.replace(/[^\w. -]/g, "_");
  const encoded = encodeURIComponent(shown).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new Response(body, {
    headers: {
      "content-type": type,
      "content-disposition": `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`,
      "content-security-policy": "sandbox; default-src 'none'",
      "cross-origin-resource-policy": "same-origin",
    },
  });
}
