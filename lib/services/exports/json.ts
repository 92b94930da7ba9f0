import type { Thread } from "@/lib/domain/comments";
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
    child(child, _path, threads) {
      const before = hasChild ? "]}," : '],"children":[';
      hasChild = true;
      return `${before}\n${opened(withThreads(child, threads))}`;
    },
    message(message, threads) {
      const before = hasMessage ? "," : "";
      hasMessage = true;
      return `${before}\n${JSON.stringify(withThreads(message, threads))}`;
    },
    end: () => (hasChild ? "]}]}\n" : '],"children":[]}\n'),
  };
}

function withThreads(fields: object, threads: Thread[]): object {
  return threads.length > 0 ? { ...fields, threads } : fields;
}
