/** What the forms call the fields whose names in the API are not plain words. */
const FIELD_WORDS = new Map([
  ["apiKey", "API key"],
  ["baseUrl", "address"],
  ["url", "address"],
  ["expiresAt", "expiry"],
  ["memberIds", "people"],
  ["q", "search"],
]);

const FIELD_FAULT = /^([a-z]\w*)(?:\.\S+)?: (.+)$/s;
const BETWEEN_FAULTS = /; (?=[a-z]\S*: )/;

/** The API says "baseUrl: must be…" for programs. A person reads "The address must be…". */
export function inSentences(detail: string): string {
  if (!FIELD_FAULT.test(detail)) return detail;
  return detail.split(BETWEEN_FAULTS).map(sentenceOf).join(" ");
}

function sentenceOf(fault: string): string {
  const [, field = "input", why = fault] =
    FIELD_FAULT.exec(fault.replace(/^parameters\./, "")) ?? [];
  const words = FIELD_WORDS.get(field) ?? field.replaceAll(/[A-Z]/g, " $&").toLowerCase();
  const sentence = why.startsWith("must ") ? `The ${words} ${why}` : `Check the ${words}: ${why}`;
  return sentence.endsWith(".") ? sentence : `${sentence}.`;
}
