import { BookOpen, Bot } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Avatar } from "@/components/ui/avatar";
import { POPUP_CLASSES } from "@/components/ui/popups/classes";
import { useListbox } from "@/components/ui/use-listbox";
import { parseRecipeMention, useRecipes } from "@/lib/client/api/recipes";
import { usePeople } from "@/lib/client/api/team";
import { AGENT_HANDLE, canBeginMention, type NamedPerson } from "@/lib/domain/mentions";
import type { Teammate } from "@/lib/domain/team";
import { type ChatAudience, isOutside, MentionWarnings } from "./mention-warnings";
import { TeammateName } from "./teammate-name";

const AGENT: NamedPerson = { id: "", name: AGENT_HANDLE };
const MAX_OFFERED = 8;

interface Mentions {
  field: ReturnType<typeof useListbox>["field"];
  takeKey(event: KeyboardEvent): boolean;
  /** The names on offer, and warnings about mentions that would reach nobody. */
  hints: ReactNode;
}

/** Completes the `@name` that ends at the caret. A comment reaches only `people`. */
export function useMentions(
  audience: ChatAudience,
  text: string,
  caret: number,
  replace: (start: number, words: string) => void,
  reach: "all" | "people" = "all",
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

  const opensWithName = reach === "all" && /^\s*@/.test(text);
  const { data: library = [] } = useRecipes(opensWithName);
  const recipes = opensWithName && text.slice(0, start).trim() === "" ? library : [];
  const called = opensWithName && parseRecipeMention(text, library);

  const outsiders = team.filter((person) => isOutside(person, audience));
  const isOutsider = (person: NamedPerson): boolean => outsiders.some(({ id }) => id === person.id);
  const matching = [
    ...(reach === "all" ? [AGENT] : []),
    ...team.filter(({ id }) => id !== principal.id),
    ...recipes,
  ]
    .filter(
      (one) =>
        isBegun &&
        [" ", "-"].some((gap) => `${gap}${handleOf(one).toLowerCase()}`.includes(gap + typed)),
    )
    .toSorted((a, b) => Number(isOutsider(a)) - Number(isOutsider(b)));
  // Once the only name is spelt out, Enter sends.
  const isComplete = matching.length === 1 && handleOf(matching[0]!).toLowerCase() === typed;
  const offered = isComplete ? [] : matching.slice(0, MAX_OFFERED);
  const options = useListbox(typed, offered.length, (index) => {
    replace(start, `@${handleOf(offered[index]!)} `);
  });
  const excused = called ? [called.recipe.name] : [];
  if (offered.length > 0) excused.push(...text.slice(start + 1, caret).split(" ", 1));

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
              {isTeammate(person) ? (
                <TeammateName person={person} />
              ) : (
                <span className="flex-1 truncate font-medium">{person.name}</span>
              )}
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
      <MentionWarnings text={text} audience={audience} excused={excused} />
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

function isTeammate(offer: NamedPerson): offer is Teammate {
  return "role" in offer;
}

function handleOf(offer: NamedPerson): string {
  return isTeammate(offer) ? offer.label : offer.name;
}
