import { z } from "zod";
import { WORKSPACE_LIMITS } from "@/lib/domain/files";
import type { Reader } from "@/lib/domain/shares";
import { OCTET_STREAM, type RouteContract } from "./contract";
import {
  defineRoute,
  identifyReader,
  unauthenticated,
  type RequestContext,
  type RouteHandler,
  type ApiRoute,
} from "./handler";
import { readQuery } from "./input";

export const linkQuery = z.object({
  share: z.string().optional().describe("A share token, for where no header can be sent."),
});

export const pathQuery = linkQuery.extend({
  path: z.string().default("").describe("From the top of the workspace."),
});

export const contentQuery = pathQuery.extend({
  bytes: z.coerce
    .number()
    .int()
    .min(1)
    .max(WORKSPACE_LIMITS.fileBytes)
    .optional()
    .describe("Only so many bytes from the start."),
});

/** A route that a link can reach from an anchor or an image. Its query extends `linkQuery`. */
export function fileRoute<const Terms extends RouteContract>(
  contract: Terms,
  handle: RouteHandler<Terms, Reader>,
): ApiRoute<Terms> {
  return defineRoute(contract, "links", identifyFileReader, handle);
}

export async function identifyFileReader(requestContext: RequestContext): Promise<Reader> {
  const { skein, request } = requestContext;
  const { share } = readQuery(request, linkQuery);
  if (!share) return identifyReader(requestContext);
  const link = await skein.shareTokens.open(share, () => skein.accounts.identify(request.headers));
  if (link) return link;
  throw unauthenticated();
}

/** Bytes that a browser saves, and never runs as a page of this site, whatever they hold. */
export function download(body: BodyInit, name: string, type = OCTET_STREAM): Response {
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
