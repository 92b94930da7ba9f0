/** What the forms call the fields whose names in the API are not plain words. */
const FIELD_LABELS = new Map([
  ["apiKey", "API key"],
  ["baseUrl", "address"],
  ["url", "address"],
  ["expiresAt", "expiry"],
  ["memberIds", "people"],
  ["q", "search"],
]);

const FIELD_ERROR = /^([a-z]\w*)(?:\.\S+)?: (.+)$/s;
const ERROR_SEPARATOR = /; (?=[a-z]\S*: )/;

/** The API says "baseUrl: must be…" for programs. A person reads "The address must be…". */
export function humanizeValidationError(detail: string): string {
  if (!FIELD_ERROR.test(detail)) return detail;
  return detail.split(ERROR_SEPARATOR).map(sentenceOf).join(" ");
}

function sentenceOf(fieldError: string): string {
  const [, field = "input", why = fieldError] =
    FIELD_ERROR.exec(fieldError.replace(/^parameters\./, "")) ?? [];
  const words = FIELD_LABELS.get(field) ?? field.replaceAll(/[A-Z]/g, " $&").toLowerCase();
  const sentence = why.startsWith("must ") ? `The ${words} ${why}` : `Check the ${words}: ${why}`;
  return sentence.endsWith(".") ? sentence : `${sentence}.`;
}
