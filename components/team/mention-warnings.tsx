import { EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { usePeople } from "@/lib/client/api/team";
import { formatList } from "@/lib/client/text/format";
import { findMentions, findMisses } from "@/lib/domain/mentions";
import { OPERATOR } from "@/lib/domain/principal";
import type { Session } from "@/lib/domain/session";
import type { Teammate } from "@/lib/domain/team";

export type ChatAudience = Pick<Session, "ownerId" | "visibility" | "memberIds">;

const MAX_MISSES_NAMED = 3;

interface Props {
  text: string;
  audience: ChatAudience;
  /** Words after an `@` that are no mistake, such as one that is still being completed. */
  excused?: string[];
}

/** Says, before a text is sent, which of its mentions will reach nobody. */
export function MentionWarnings({ text, audience, excused = [] }: Props): ReactNode {
  const { data: team = [], isSuccess } = usePeople();
  const mentioned = new Set(findMentions(text, team).flatMap(({ people }) => people));
  const unreached = team.filter((person) => mentioned.has(person) && isOutside(person, audience));
  const misses = (isSuccess ? findMisses(text, team) : []).filter(
    (word) => !excused.includes(word),
  );
  const warnings = misses.slice(0, MAX_MISSES_NAMED).map((word) => missWarning(word, team));
  if (unreached.length > 0) {
    const names = formatList(unreached.map(({ label }) => label));
    warnings.push(`${names} cannot see this chat, and will not be told.`);
  }
  return (
    <output className="flex gap-1.5 px-4 text-xs text-warn wrap-anywhere not-empty:pt-1">
      {warnings.length > 0 && (
        <>
          <EyeOff className="size-3.5 shrink-0" />
          {warnings.join(" ")}
        </>
      )}
    </output>
  );
}

function missWarning(word: string, team: Teammate[]): string {
  const [meant, other] = team.filter(({ name }) =>
    ` ${name.toLowerCase()}`.includes(` ${word.toLowerCase()}`),
  );
  const advice = meant && !other ? ` Did you mean @${meant.label}?` : "";
  return `@${word} mentions nobody.${advice}`;
}

/** One admin sees the operator's chats, and a page is not told which. */
export function isOutside({ id, role }: Teammate, chat: ChatAudience): boolean {
  if (chat.visibility === "team" || chat.memberIds.includes(id)) return false;
  return chat.ownerId === OPERATOR.id ? role !== "admin" : chat.ownerId !== id;
}
