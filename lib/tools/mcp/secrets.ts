import { redactKey } from "@/lib/util/redact-key";
import { firstChars } from "@/lib/util/text";
import type { McpServerSpec } from "./server-spec";

type SecretSources = Pick<McpServerSpec, "values" | "transport" | "target">;
type NamedValue = [name: string, value: string];

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie/i;
const MIN_SECRET_CHARS = 4;
/** A shorter value under a harmless name is a word such as "true". */
const MIN_UNNAMED_CHARS = 8;
const MAX_ERROR_CHARS = 4_000;

/** An error's text, without any value that the server was given, or a telling part of one. */
export function redactError(error: string, spec: McpServerSpec): string {
  return valuesOf(spec)
    .filter(([name, value]) => SECRET_NAME.test(name) || value.length >= MIN_UNNAMED_CHARS)
    .reduce(
      (text, [, value]) => redactKey(text, value),
      firstChars(redactSecrets(error, spec), MAX_ERROR_CHARS),
    );
}

/** An answer keeps values under harmless names, such as a folder, which it may well be about. */
export function redactSecrets(answer: string, spec: SecretSources): string {
  return valuesOf(spec)
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= MIN_SECRET_CHARS)
    .reduce((text, [, value]) => text.replaceAll(value, "[hidden]"), answer);
}

function valuesOf({ values, transport, target }: SecretSources): NamedValue[] {
  const inTarget = transport === "http" ? [...new URL(target).searchParams] : inCommand(target);
  return [...Object.entries(values), ...inTarget].flatMap(([name, value]): NamedValue[] => {
    const token = value.replace(/^(bearer|basic|token) +/i, "");
    return [[name, token], [name, JSON.stringify(token).slice(1, -1)], passwordIn(value)];
  });
}

/** Such as `--token x` and `--token=x`. Other arguments are often paths, which errors are about. */
function inCommand(target: string): NamedValue[] {
  const words = (JSON.parse(target) as string[]).flatMap((word) => word.split(/(?<=^-[^=]+)=/));
  return words.map((word, at) => {
    const flag = words[at - 1] ?? "";
    return flag.startsWith("-") && SECRET_NAME.test(flag) ? [flag, word] : passwordIn(word);
  });
}

function passwordIn(value: string): NamedValue {
  return ["password", URL.parse(value)?.password ?? ""];
}
