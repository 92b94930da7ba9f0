const MAX_CAUSES = 4;

/**
 * An unexpected error as log fields: its kind and where it was thrown. The message is left out,
 * since libraries quote their input in it, which may be a conversation or a secret.
 */
export function errorLogFields(error: unknown): Record<string, string> {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = (error.stack ?? "").replace(error.message, "").match(/(?<=^ +at ).+/gm) ?? [];
  return {
    error: kindOf(error),
    at: frames.join(" < "),
  };
}

/** With its causes, since a library's wrapper says nothing of a database that has failed. */
function kindOf(error: Error, causes = MAX_CAUSES): string {
  const kind = "code" in error ? `${error.name} ${String(error.code)}` : error.name;
  const { cause } = error;
  return cause instanceof Error && causes > 0 ? `${kind} < ${kindOf(cause, causes - 1)}` : kind;
}
