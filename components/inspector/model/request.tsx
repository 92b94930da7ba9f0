import { Check, Copy, ScrollText, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Disclosure, VerbatimText } from "@/components/ui/disclosure";
import { copyText } from "@/lib/client/browser/clipboard";
import { formatList } from "@/lib/client/text/format";
import type { ProfilePart, InspectedStep } from "@/lib/domain/steps";
import { pluralize } from "@/lib/util/text";
import { RequestMessages, MessageParts } from "./messages";

const PART_NAMES: Record<ProfilePart, string> = {
  model: "model",
  settings: "settings",
  system: "system prompt",
  tools: "tools",
};

/** The request in the order that it was sent, and what came back. */
export function StepRequest({ step }: { step: InspectedStep }): ReactNode {
  const { request, changes, reply } = step;
  const { system, tools } = request;
  const [isCopied, setCopied] = useState(false);
  const summary = (name: string, size: string, part: ProfilePart): ReactNode => (
    <span className="flex items-center gap-2">
      <span className="font-medium text-ink">{name}</span> {size}
      {changes?.changed.includes(part) && <Badge>Changed</Badge>}
    </span>
  );
  return (
    <>
      <section className="border-t pt-3">
        <div className="flex items-center">
          <h2 className="me-auto font-semibold">Request</h2>
          <Button
            variant="ghost"
            size="small"
            onClick={({ currentTarget }) =>
              void copyText(JSON.stringify(request, null, 2), currentTarget).then(setCopied)
            }
          >
            {isCopied ? <Check /> : <Copy />}
            {isCopied ? "Copied" : "Copy as JSON"}
          </Button>
        </div>
        <p className="mb-2 text-muted">{whatChanged(step)}</p>
        <Disclosure
          icon={<ScrollText />}
          summary={summary("System prompt", pluralize(system.length, "character"), "system")}
        >
          <MessageParts parts={[{ type: "text", text: system }]} />
        </Disclosure>
        {tools.length > 0 && (
          <Disclosure
            icon={<Wrench />}
            summary={summary("Tools", `${tools.length} offered`, "tools")}
          >
            <div>
              {tools.map(({ name, description, parameters }) => (
                <Disclosure
                  key={name}
                  icon={null}
                  summary={<code className="text-xs/5 text-ink">{name}</code>}
                >
                  <p className="whitespace-pre-wrap text-soft wrap-anywhere">{description}</p>
                  <VerbatimText caption="Parameters" text={JSON.stringify(parameters, null, 2)} />
                </Disclosure>
              ))}
            </div>
          </Disclosure>
        )}
        <RequestMessages
          messages={request.messages}
          shared={changes?.sharedMessages ?? 0}
          marksNews={changes !== null}
        />
      </section>
      {step.kind !== "lost" && (
        <section className="flex flex-col gap-2 border-t pt-3">
          <h2 className="font-semibold">Reply</h2>
          {reply.length > 0 ? (
            <MessageParts parts={reply} />
          ) : (
            <p className="text-muted">The model said nothing.</p>
          )}
        </section>
      )}
    </>
  );
}

function whatChanged({ kind, changes, request }: InspectedStep): string {
  if (kind === "summary")
    return "A request of its own, for a summary that stands for earlier turns from here on.";
  if (!changes) return "There is no earlier request to compare it with.";
  const { isAgainstInherited, changed, droppedMessages } = changes;
  const added = request.messages.filter(({ isNew }) => isNew).length;
  const news = [
    pluralize(added, "new message"),
    ...(droppedMessages > 0 ? [`${droppedMessages} summarised or shortened`] : []),
    ...changed.map((part) => `a change of ${PART_NAMES[part]}`),
  ];
  const extendsIt = droppedMessages === 0 && changed.length === 0;
  const since = isAgainstInherited
    ? "Since the last step that it inherited"
    : "Since the step before";
  return `${since}: ${formatList(news)}. ${extendsIt ? "All before is unchanged, so it can be cached." : "It begins differently, so less of it can be cached."}`;
}
