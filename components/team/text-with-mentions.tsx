import { Fragment, type ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { usePeople } from "@/lib/client/api/team";
import { findMentions } from "@/lib/domain/mentions";

/** A person's words with their mentions picked out, the reader's own most of all. */
export function TextWithMentions({ text }: { text: string }): ReactNode {
  const { principal } = useShell();
  const mentions = findMentions(text, usePeople().data ?? []);
  return (
    <>
      {mentions.map(({ start, end, people }, index) => (
        <Fragment key={start}>
          {text.slice(mentions[index - 1]?.end ?? 0, start)}
          <span
            className={`rounded text-accent ${people.some(({ id }) => id === principal.id) ? "bg-accent/15" : ""}`}
          >
            {text.slice(start, end)}
          </span>
        </Fragment>
      ))}
      {text.slice(mentions.at(-1)?.end ?? 0)}
    </>
  );
}
