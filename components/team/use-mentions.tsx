import { BookOpen, Bot, EyeOff } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Avatar } from "@/components/ui/avatar";
import { POPUP_CLASSES } from "@/components/ui/popups/classes";
import { useListbox } from "@/components/ui/use-listbox";
import { parseRecipeMention, useRecipes } from "@/lib/client/api/recipes";
import { usePeople } from "@/lib/client/api/team";
import { formatList } from "@/lib/client/text/format";
import {
  AGENT_HANDLE,
  canBeginMention,
  findMentions,
  type NamedPerson,
} from "@/lib/domain/mentions";
import { OPERATOR } from "@/lib/domain/principal";
import type { Session } from "@/lib/domain/session";
import type { Teammate } from "@/lib/domain/team";

export type ChatAudience = Pick<Session, "ownerId" | "visibility" | "memberIds">;

const AGENT: NamedPerson = { id: "", name: AGENT_HANDLE };
const MAX_OFFERED = 8;

interface Mentions {
  field: ReturnType<typeof useListbox>["field"];
  takeKey(event: KeyboardEvent): boolean;
  /** The names on offer, and a warning about those who would never see the message. */
  hints: ReactNode;
}

/** Completes the `@name` that ends at the caret. */
export function useMentions(
  audience: ChatAudience,
  callsRecipes: boolean,
  text: string,
  caret: number,
  replace: (start: number, words: string) => void,
): Mentions {
  const { principal } = useShell();
  const { data: team = [], refetch } = usePeople();
  const [dismissedAt, dismiss] = useState(-1);
  const start = caret > 0 ? text.lastIndexOf("@", caret - 1) : -1;
  if (dismissedAt >= 0 && dismissedAt !== start) dismiss(-1);
  const isBegun = start >= 0 && start !== dismissedAt && canBeginMention(text, start);
  const typed = text.slice(start + 1, caret).toLowerCase();
  useEffect(() => {
    // Someone may have joined since the page was opened.
    if (isBegun) void refetch({ cancelRefetch: false });
  }, [isBegun, refetch]);

  const opensWithName = callsRecipes && /^\s*@/.test(text);
  const { data: library = [] } = useRecipes(opensWithName);
  const recipes = opensWithName && text.slice(0, start).trim() === "" ? library : [];
  const called = opensWithName && parseRecipeMention(text, library);

  const outsiders = team.filter((person) => isOutside(person, audience));
  const isOutsider = (person: NamedPerson): boolean => outsiders.some(({ id }) => id === person.id);
  const matching = [AGENT, ...team.filter(({ id }) => id !== principal.id), ...recipes]
    .filter(
      ({ name }) =>
        isBegun && [" ", "-"].some((gap) => `${gap}${name.toLowerCase()}`.includes(gap + typed)),
    )
    .toSorted((a, b) => Number(isOutsider(a)) - Number(isOutsider(b)));
  // Once the only name is spelt out, Enter sends.
  const isComplete = matching.length === 1 && matching[0]!.name.toLowerCase() === typed;
  const offered = isComplete ? [] : matching.slice(0, MAX_OFFERED);
  const options = useListbox(typed, offered.length, (index) => {
    replace(start, `@${offered[index]!.name} `);
  });
  const mentioned = new Set(findMentions(text, team).flatMap(({ people }) => people));
  const unreached = outsiders.filter((person) => mentioned.has(person)).map(({ name }) => name);

  const hints = (
    <>
      {offered.length > 0 && (
        <div
          {...options.list}
          aria-label="Mention"
          className={`absolute start-2 bottom-full z-10 mb-0.5 w-80 max-w-[calc(100%-1rem)] p-1 ${POPUP_CLASSES}`}
        >
          {offered.map((person, index) => (
            <div key={person.id} {...options.option(index)}>
              {person === AGENT ? (
                <Bot className="mx-1" />
              ) : "fileName" in person ? (
                <BookOpen className="mx-1" />
              ) : (
                <Avatar name={person.name} />
              )}
              <span className="flex-1 truncate font-medium">{person.name}</span>
              {isOutsider(person) && (
                <span className="text-xs text-muted">cannot see this chat</span>
              )}
            </div>
          ))}
        </div>
      )}
      {called && (
        <output className="block px-4 pt-1 text-xs text-muted wrap-anywhere">
          This starts the recipe “{called.recipe.title}” as a child.
        </output>
      )}
      <output className="flex gap-1.5 px-4 text-xs text-warn wrap-anywhere not-empty:pt-1">
        {unreached.length > 0 && (
          <>
            <EyeOff className="size-3.5" />
            {formatList(unreached)} cannot see this chat, and will not be told.
          </>
        )}
      </output>
    </>
  );
  const takeKey = (event: KeyboardEvent): boolean => {
    if (offered.length === 0) return false;
    if (event.key === "Escape") dismiss(start);
    else if (event.key === "Tab" && !event.shiftKey) options.pickActive();
    else return options.handleKey(event);
    event.preventDefault();
    return true;
  };
  return { field: options.field, takeKey, hints };
}

/** One admin sees the operator's chats, and a page is not told which. */
function isOutside({ id, role }: Teammate, chat: ChatAudience): boolean {
  if (chat.visibility === "team" || chat.memberIds.includes(id)) return false;
  return chat.ownerId === OPERATOR.id ? role !== "admin" : chat.ownerId !== id;
}
