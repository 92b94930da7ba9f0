import type { ExportFormatter } from "./formatter";

/** `{ exportedAt, session, messages, children: [{ …child, messages }] }`, a message to a line. */
export function jsonFormatter(): ExportFormatter {
  let hasChild = false;
  let hasMessage = false;

  function opened(fields: object): string {
    hasMessage = false;
    return `${JSON.stringify(fields).slice(0, -1)},"messages":[`;
  }

  return {
    extension: "json",
    mediaType: "application/json",
    session: (session, exportedAt) => opened({ exportedAt, session }),
    child(child) {
      const before = hasChild ? "]}," : '],"children":[';
      hasChild = true;
      return `${before}\n${opened(child)}`;
    },
    message(message) {
      const before = hasMessage ? "," : "";
      hasMessage = true;
      return `${before}\n${JSON.stringify(message)}`;
    },
    end: () => (hasChild ? "]}]}\n" : '],"children":[]}\n'),
  };
}
