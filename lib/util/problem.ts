const PROBLEM = Symbol.for("skein.problem");

/** An RFC 9457 problem document. */
export interface ProblemDocument {
  type: "about:blank";
  title: string;
  status: number;
  detail: string;
  /** The version that is stored, if the request expected another. */
  currentVersion?: number;
}

/** A refusal whose message is fit to show to a person or a model. */
export class Problem extends Error {
  readonly [PROBLEM] = true;
  readonly currentVersion: number | undefined;

  constructor(
    readonly status: number,
    detail: string,
    options?: ErrorOptions & Pick<ProblemDocument, "currentVersion">,
  ) {
    super(detail, options);
    this.currentVersion = options?.currentVersion;
  }
}

/** Next bundles a module more than once, so `instanceof` fails between a route and the engine. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && PROBLEM in error;
}

export function isNotFound(error: unknown): boolean {
  return isProblem(error) && error.status === 404;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's or a library's code for an error, which wrappers hide among its causes. */
export function errorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : errorCode(error.cause);
}

/** For a `catch` that expects a refusal, and must not hide a bug. */
export function ignoreProblem(error: unknown): undefined {
  if (!isProblem(error)) throw error;
  return undefined;
}
