import type { Problem, ProblemDocument } from "@/lib/util/problem";

const TITLES: Record<number, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  410: "Gone",
  413: "Content Too Large",
  421: "Misdirected Request",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  503: "Service Unavailable",
  507: "Insufficient Storage",
};

export const PROBLEM_HEADERS = {
  "content-type": "application/problem+json",
  "cache-control": "no-store",
};

export function toProblemDocument({ status, message, currentVersion }: Problem): ProblemDocument {
  return {
    type: "about:blank",
    title: TITLES[status] ?? "Error",
    status,
    detail: message,
    currentVersion,
  };
}

export function problemResponse(problem: Problem): Response {
  const { status } = problem;
  const headers = new Headers(PROBLEM_HEADERS);
  if (status === 401) headers.set("www-authenticate", "Bearer");
  return Response.json(toProblemDocument(problem), { status, headers });
}
