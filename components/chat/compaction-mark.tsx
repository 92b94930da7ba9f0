import { FoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import type { Message } from "@/lib/domain/message";
import { describeCompaction } from "@/lib/domain/transcript-notes";

/** Where the agent's view of the conversation began to differ from the transcript. */
export function CompactionMark({ message }: { message: Message }): ReactNode {
  const { text } = message;
  const words = describeCompaction(message);
  return (
    <div data-testid="compaction">
      {text ? (
        <Disclosure icon={<FoldVertical />} summary={words}>
          <VerbatimText caption="What the agent reads in their place" text={text} />
        </Disclosure>
      ) : (
        <p className="flex items-center gap-2 py-1 text-muted">
          <FoldVertical />
          {words}
        </p>
      )}
    </div>
  );
}
