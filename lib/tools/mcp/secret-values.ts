// A server's headers and environment mix secrets with settings. Hiding a setting alters the data
// in answers, but showing a secret is worse, so a doubtful value counts as a secret.

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|pwd|jwt|bearer|\b(pat|dsn|sig)\b/;
/** Phrases that match `SECRET_NAME` and yet name a setting. */
const SETTING_PHRASE = new RegExp(
  [
    "\\b(project|space|issue|team|board|sort|partition|cache) keys?\\b",
    "\\b(max|min|num|input|output) (\\w+ )?tokens\\b",
    "\\b(author(s|ity)?|key(word|board|space)s?|tokenizer|bypass|passive|compass|monkey)\\b",
    "^.* (enabled|disabled|required|mode|type|method|scheme|provider|limit|timeout|ttl|length)$",
    "\\b(o?auth0?|keycloak) (domain|host|realm|scopes?|audience|user|username|email)$",
  ].join("|"),
  "g",
);
/** Such a name is a secret's location, if its value is one too. */
const LOCATION_NAME = / (file|path|dir|url|uri|endpoint)$/;
const LOCATION = /^(~?\/|\.\.?\/|https?:\/\/)[\w./:-]*$/;
const SWITCH = /^(true|false|none|null)$/i;
/** No word or number is like this. */
const GENERATED = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{8}|[a-z\d]{20}/i;
/** How well-known services begin their tokens. */
const TOKEN_PREFIX = /^(sk[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|eyJ)\S{16}/;

/** A value is `unknown` if neither its name nor its form says what it is. */
export function classifyValue(name: string, value: string): "secret" | "setting" | "unknown" {
  if (TOKEN_PREFIX.test(value)) return "secret";
  const words = wordsOf(name);
  if (!SECRET_NAME.test(words)) return "unknown";
  if (SWITCH.test(value)) return "setting";
  const namesSetting =
    !SECRET_NAME.test(words.replace(SETTING_PHRASE, "")) ||
    (LOCATION_NAME.test(words) && LOCATION.test(value));
  return namesSetting && !GENERATED.test(value) ? "setting" : "secret";
}

/** What an approval holds for, in a fixed order. Keys are left out, so that they can be changed. */
export function settingsAmong(values: Record<string, string>): [string, string][] {
  return Object.entries(values)
    .filter((named) => classifyValue(...named) !== "secret")
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
}

/** `X-Max-Tokens`, `X_MAX_TOKENS` and `xMaxTokens` all give "x max tokens". */
function wordsOf(name: string): string {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, " ");
  return spaced.trim().toLowerCase();
}
