import type { Problem, ProblemDocument } from "@/lib/domain/problem";

const TITLES: Record<number, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  409: "Conflict",
  410: "Gone",
  413: "Content Too Large",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
  504: "Gateway Timeout",
};

export function problemResponse({ status, message }: Problem): Response {
  const document: ProblemDocument = {
    type: "about:blank",
    title: TITLES[status] ?? "Error",
    status,
    detail: message,
  };
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  return Response.json(document, { status, headers });
}
