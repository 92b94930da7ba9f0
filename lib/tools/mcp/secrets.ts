import { redactKey } from "@/lib/util/redact-key";
import { firstChars } from "@/lib/util/text";
import { classifyValue } from "./secret-values";
import type { McpServerSpec } from "./server-spec";

type SecretSources = Pick<McpServerSpec, "values" | "transport" | "target">;
type NamedValue = [name: string, value: string];

const MIN_SECRET_CHARS = 4;
/** A shorter value can be a word such as "true", or occur by chance within a word or a number. */
const MIN_DISTINCT_CHARS = 8;
const MAX_ERROR_CHARS = 4_000;
/** Such as `API_KEY=x`, `?token=x` and `"Authorization": "Bearer x"`, but not a host and its port. */
const NAMED_WITHIN =
  /(?<![\w./@-])(\w[\w-]*)"? *[:=] *"?(?=(?:(?:bearer|basic|token) +)?([^\s"&;,]+))/gi;

/** An error's text, without any value that may be a secret, or a telling part of one. */
export function redactError(error: string, spec: McpServerSpec): string {
  return valuesOf(spec)
    .filter(([name, value]) => {
      return value.length >= MIN_DISTINCT_CHARS && classifyValue(name, value) !== "setting";
    })
    .reduce(
      (text, [, value]) => redactKey(text, value),
      firstChars(redactSecrets(error, spec), MAX_ERROR_CHARS),
    );
}

/** An answer keeps all values but the secrets, since it may well be about a folder or a project. */
export function redactSecrets(answer: string, spec: SecretSources): string {
  return valuesOf(spec)
    .filter(([name, value]) => {
      return value.length >= MIN_SECRET_CHARS && classifyValue(name, value) === "secret";
    })
    .map(([, value]) => value)
    .toSorted((a, b) => b.length - a.length)
    .reduce(hide, answer);
}

function hide(text: string, secret: string): string {
  return text.replaceAll(secret, (_, at: number) => {
    if (secret.length >= MIN_DISTINCT_CHARS) return "[hidden]";
    // The end of an escape, such as \n or %20, is not part of the word.
    const before = text.slice(Math.max(0, at - 3), at).replace(/(\\\w|%\w\w)$/, " ");
    const isWithinWord = /[a-z\d]/i.test(before.slice(-1) + text.charAt(at + secret.length));
    return isWithinWord ? secret : "[hidden]";
  });
}

function valuesOf({ values, transport, target }: SecretSources): NamedValue[] {
  const inTarget = transport === "http" ? [...new URL(target).searchParams] : inCommand(target);
  const inside = [
    ...Object.values(values),
    ...(transport === "http" ? [] : wordsOf(target)),
  ].flatMap(secretsIn);
  return [...Object.entries(values), ...inTarget, ...inside].flatMap(
    ([name, value]): NamedValue[] => {
      const token = value.replace(/^(bearer|basic|token) +/i, "");
      return [[name, token], [name, JSON.stringify(token).slice(1, -1)], passwordIn(value)];
    },
  );
}

/** Such as `--token x` and `--token=x`. Other arguments are often paths, which errors are about. */
function inCommand(target: string): NamedValue[] {
  const words = wordsOf(target).flatMap((word) => word.split(/(?<=^-[^=]+)=/));
  return words.map((word, at) => {
    const flag = words[at - 1] ?? "";
    const name = /^-(?!-no-)/.test(flag) ? flag : "";
    return classifyValue(name, word) === "secret" ? [name, word] : passwordIn(word);
  });
}

function wordsOf(command: string): string[] {
  return JSON.parse(command) as string[];
}

function secretsIn(text: string): NamedValue[] {
  return [...text.matchAll(NAMED_WITHIN)]
    .map(([, name = "", value = ""]): NamedValue => [name, value])
    .filter((named) => classifyValue(...named) === "secret");
}

function passwordIn(value: string): NamedValue {
  return ["password", URL.parse(value)?.password ?? ""];
}
