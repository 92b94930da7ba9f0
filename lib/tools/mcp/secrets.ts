import { openingOf } from "@/lib/domain/text";
import { withoutKey } from "@/lib/models/endpoint";
import type { ServerSpec } from "./link";

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie/i;
const MIN_SECRET_CHARS = 4;
/** A shorter value under a harmless name is a word such as "true". */
const MIN_UNNAMED_CHARS = 8;
const MAX_ERROR_CHARS = 4_000;

/** An error's text, without any value that the server was given, or a telling part of one. */
export function quotable(error: string, spec: ServerSpec): string {
  return valuesOf(spec)
    .filter(([name, value]) => SECRET_NAME.test(name) || value.length >= MIN_UNNAMED_CHARS)
    .reduce(
      (text, [, value]) => withoutKey(text, value),
      openingOf(withoutSecrets(error, spec), MAX_ERROR_CHARS),
    );
}

/** An answer keeps values under harmless names, such as a folder, which it may well be about. */
export function withoutSecrets(answer: string, spec: ServerSpec): string {
  return valuesOf(spec)
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= MIN_SECRET_CHARS)
    .reduce((text, [, value]) => text.replaceAll(value, "[hidden]"), answer);
}

function valuesOf({ values, transport, target }: ServerSpec): [name: string, value: string][] {
  const inAddress = transport === "http" ? [...new URL(target).searchParams] : [];
  return [...Object.entries(values), ...inAddress].flatMap(([name, value]) => {
    const token = value.replace(/^(bearer|basic|token) +/i, "");
    const password = URL.parse(value)?.password ?? "";
    return [
      [name, token],
      [name, JSON.stringify(token).slice(1, -1)],
      ["password", password],
    ];
  });
}
