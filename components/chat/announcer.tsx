import { type ReactNode, useState } from "react";
import type { SessionState } from "@/lib/client/session-state";
import { wordsOf } from "@/lib/client/transcript";
import { useLive } from "@/lib/client/use-live";
import type { Message } from "@/lib/domain/message";
import { withoutMarks } from "@/lib/domain/plain-text";
import { asTitle } from "@/lib/domain/text";

const SPOKEN_CHARS = 1_000;

function latestReply({ messages }: SessionState): Message | undefined {
  return messages.findLast((message) => message.role === "assistant" && wordsOf(message).trim());
}

/** Gives a screen reader each new reply once, when it is whole. The transcript itself is silent. */
export function Announcer(): ReactNode {
  const reply = useLive(latestReply);
  const [seenSeq] = useState(reply?.seq ?? 0);
  return (
    <div role="log" data-testid="announcer" className="sr-only">
      {reply && reply.seq! > seenSeq && (
        // As generated text, so that find-in-page and copying do not meet the reply twice.
        <p
          key={reply.id}
          data-words={`Agent: ${asTitle(withoutMarks(wordsOf(reply)), SPOKEN_CHARS)}`}
          className="before:content-[attr(data-words)]"
        />
      )}
    </div>
  );
}
