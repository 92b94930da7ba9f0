import { Fragment, type ReactNode } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { useTeamList } from "@/lib/client/team";
import { mentionsIn } from "@/lib/domain/mentions";

/** A person's words with their mentions picked out, the reader's own most of all. */
export function Mentioning({ text }: { text: string }): ReactNode {
  const { principal } = useWorkspace();
  const mentions = mentionsIn(text, useTeamList("people").data ?? []);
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
