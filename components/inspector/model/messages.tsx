import { ChevronsUpDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { Role } from "@/lib/domain/message";
import type { InspectedMessage, InspectedPart, MessageTrait } from "@/lib/domain/steps";
import { pluralize, firstChars } from "@/lib/util/text";

/** How many messages, or parts of one, are drawn at a time. */
const PAGE = 30;
const OPENING_CHARS = 1_200;
const OPENING_LINES = 14;

const ROLES: Record<Role, string> = { user: "User", assistant: "Assistant", tool: "Tool" };
const TRAITS: Record<MessageTrait, [name: string, meaning: string]> = {
  notice: ["Notice", "It tells how a child ended."],
  summary: ["Summary", "It stands for earlier turns."],
  hidden: ["Hidden", "The conversation does not show it as a message."],
  shortened: ["Shortened", "The stored message is longer."],
  inherited: ["Inherited", "It comes from the conversation that this one was forked from."],
};

interface Props {
  messages: InspectedMessage[];
  /** The request before began with this many of them, so they start folded. */
  shared: number;
  marksNews: boolean;
}

export function RequestMessages({ messages, shared, marksNews }: Props): ReactNode {
  const [first, setFirst] = useState(shared);
  const [end, setEnd] = useState(shared + PAGE);
  return (
    <div className="mt-2 flex flex-col gap-3">
      <More
        count={first}
        what="unchanged message"
        onClick={() => setFirst(Math.max(0, first - PAGE))}
      />
      <ol aria-label="Messages" className="flex flex-col gap-3">
        {messages.slice(first, end).map((message, offset) => (
          <Message key={first + offset} message={message} isNew={marksNews && message.isNew} />
        ))}
      </ol>
      <More count={messages.length - end} what="later message" onClick={() => setEnd(end + PAGE)} />
    </div>
  );
}

function Message({ message, isNew }: { message: InspectedMessage; isNew: boolean }): ReactNode {
  const { role, author, traits, parts } = message;
  return (
    <li className={`flex flex-col gap-1.5 border-s-2 ps-3 ${isNew ? "border-accent" : ""}`}>
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs">
        <span className="font-semibold">{ROLES[role]}</span>
        {role === "user" && <span className="truncate text-muted">{author ?? "Skein"}</span>}
        {traits.map((trait) => (
          <Badge key={trait} title={TRAITS[trait][1]}>
            {TRAITS[trait][0]}
          </Badge>
        ))}
        {isNew && <span className="ms-auto font-medium text-accent">New</span>}
      </p>
      <MessageParts parts={parts} />
    </li>
  );
}

export function MessageParts({ parts }: { parts: InspectedPart[] }): ReactNode {
  const [end, setEnd] = useState(PAGE);
  return (
    <>
      {parts.slice(0, end).map((part, at) => {
        const [caption, text] = captionAndText(part);
        return (
          <div key={at}>
            {caption && <p className="mb-0.5 text-xs text-muted wrap-anywhere">{caption}</p>}
            {text !== "" && <Text text={text} />}
          </div>
        );
      })}
      <More count={parts.length - end} what="further part" onClick={() => setEnd(end + PAGE)} />
    </>
  );
}

function captionAndText(part: InspectedPart): [caption: string | null, text: string] {
  switch (part.type) {
    case "context":
      return ["Added by Skein", part.text];
    case "reasoning":
      return ["Reasoning, which goes back only to a model that needs it", part.text];
    case "tool-call":
      return [`Calls ${part.name} · ${part.id}`, part.arguments];
    case "tool-result":
      return [`${part.isError ? "Error" : "Answer"} from ${part.name} · ${part.callId}`, part.text];
    case "image":
      return [`The image ${part.name} (${part.mediaType})`, ""];
    default:
      return [null, part.text];
  }
}

/** Exactly as the model read it. A long one opens in place, so that the tab has one scroll bar. */
function Text({ text }: { text: string }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const opening = firstChars(text, OPENING_CHARS).split("\n", OPENING_LINES).join("\n");
  return (
    <div className="rounded-lg bg-panel px-3 py-2">
      <pre className="text-xs/5 whitespace-pre-wrap text-soft wrap-anywhere">
        {isWhole ? text : opening}
      </pre>
      {opening.length < text.length && (
        <Button
          variant="ghost"
          size="small"
          className="-ms-2"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          <ChevronsUpDown />
          {isWhole ? "Show less" : `Show all ${pluralize(text.length, "character")}`}
        </Button>
      )}
    </div>
  );
}

function More({
  count,
  what,
  onClick,
}: {
  count: number;
  what: string;
  onClick: () => void;
}): ReactNode {
  if (count <= 0) return null;
  return (
    <Button size="small" className="self-start" onClick={onClick}>
      <ChevronsUpDown />
      Show {count > PAGE && `${PAGE} of `}
      {pluralize(count, what)}
    </Button>
  );
}
