/**
 * An unexpected error as log fields: its kind and where it was thrown. The message is left out,
 * since libraries quote their input in it, which may be a conversation or a secret.
 */
export function faultFields(error: unknown): Record<string, string> {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = (error.stack ?? "").replace(error.message, "").match(/(?<=^ +at ).+/gm) ?? [];
  return {
    error: "code" in error ? `${error.name} ${String(error.code)}` : error.name,
    at: frames.join(" < "),
  };
}
