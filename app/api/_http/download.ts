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
import { streamFrom } from "./stream-from";

export const SVG = "image/svg+xml";
/** Some browsers hold an image to its own policy, and it needs its styles and what it embeds. */
const SVG_POLICY = "; style-src 'unsafe-inline'; img-src data:; font-src data:";

export const linkQuery = z.object({
  share: z.string().optional().describe("A share token, for where no header can be sent."),
});

export const pathQuery = linkQuery.extend({
  path: z.string().default("").describe("From the top of the workspace."),
});

export const versionQuery = pathQuery.extend({
  digest: z
    .string()
    .regex(/^[0-9a-f]{64}$/, "must be a SHA-256 in hexadecimal")
    .optional()
    .describe("The file as a reply shows it, and not as it is now."),
});

export const fromOne = z.coerce.number().int().min(1).default(1);

export const contentQuery = versionQuery.extend({
  as: z.literal("image").optional().describe("For an `img`: an SVG is then served as an image."),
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
      "content-security-policy": `sandbox; default-src 'none'${type === SVG ? SVG_POLICY : ""}`,
      "cross-origin-resource-policy": "same-origin",
    },
  });
}

/** Awaits the first chunk, so that a refusal can still be the answer, and then streams the rest. */
export async function downloadChunks(
  chunks: AsyncGenerator<Uint8Array, void>,
  name: string,
  typeOf?: (opening: Uint8Array) => string | undefined,
): Promise<Response> {
  const opening = (await chunks.next()).value ?? new Uint8Array();
  return download(streamFrom(chunks, [opening]), name, typeOf?.(opening));
}
