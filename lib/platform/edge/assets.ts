import type { Assets } from "./env";

/** Next's own files have a hash in their names. */
const HASHED = "/_next/static/";
const COMPRESSIBLE = /^text\/|javascript|svg/;

/** A script, a style, a font or a file of public/. They are the same for every team. */
export async function serveAsset(request: Request, assets: Assets): Promise<Response | undefined> {
  const { pathname } = new URL(request.url);
  if (pathname.startsWith("/api/") || !["GET", "HEAD"].includes(request.method)) return undefined;
  const found = await assets.fetch(request);
  if (!found.ok && found.status !== 304) return undefined;
  const response = new Response(found.body, found);
  const { headers } = response;
  headers.set("x-content-type-options", "nosniff");
  if (pathname.startsWith(HASHED))
    headers.set("cache-control", "public, max-age=31536000, immutable");
  const takesGzip = request.headers.get("accept-encoding")?.includes("gzip");
  // workerd compresses whatever is marked as compressed.
  if (takesGzip && COMPRESSIBLE.test(headers.get("content-type") ?? "")) {
    headers.set("content-encoding", "gzip");
    headers.append("vary", "accept-encoding");
  }
  return response;
}
