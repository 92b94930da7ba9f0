import { type ReactNode, useState } from "react";
import { textOfMessage } from "@/lib/client/chat/transcript-rows";
import type { SessionState } from "@/lib/client/live/session-state";
import { useLive } from "@/lib/client/live/use-live";
import type { Message } from "@/lib/domain/message";
import { stripMarkdown } from "@/lib/util/strip-markdown";
import { asTitle } from "@/lib/util/text";

const SPOKEN_CHARS = 1_000;

function latestReply({ messages }: SessionState): Message | undefined {
  return messages.findLast(
    (message) => message.role === "assistant" && textOfMessage(message).trim(),
  );
}

/** Gives a screen reader each new reply once, when it is whole. The transcript itself is silent. */
export function ReplyAnnouncer(): ReactNode {
  const reply = useLive(latestReply);
  const [seenSeq] = useState(reply?.seq ?? 0);
  return (
    <div role="log" data-testid="announcer" className="sr-only">
      {reply && reply.seq! > seenSeq && (
        // As generated text, so that find-in-page and copying do not meet the reply twice.
        <p
          key={reply.id}
          data-words={`Agent: ${asTitle(stripMarkdown(textOfMessage(reply)), SPOKEN_CHARS)}`}
          className="before:content-[attr(data-words)]"
        />
      )}
    </div>
  );
}
