import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { useSavedText } from "@/components/chat/use-saved-text";
import { ErrorMessage } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keyboard";
import { Select } from "@/components/ui/select-field";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import { guardEverywhere } from "@/lib/client/browser/pointer-guard";
import { useLive } from "@/lib/client/live/use-live";
import type { Ask, AnswerReach } from "@/lib/domain/asks";
import { MAX_ANSWER_CHARS } from "@/lib/domain/limits";
import type { NewAnswer } from "@/lib/domain/requests";
import { printable } from "@/lib/util/printable";

export function AnswerForm({ ask }: { ask: Ask }): ReactNode {
  const [typed, revise] = useSavedText(`ask ${ask.id}`);
  const params = { id: useLive((state) => state.session.id), askId: ask.id };
  const answer = useMutation({
    mutationFn: (body: NewAnswer) => request("POST /sessions/{id}/asks/{askId}", { params, body }),
    onSuccess: () => revise(() => ""),
  });
  const [reach, setReach] = useState<AnswerReach>("once");
  // The next click may be meant for the ask that this one has replaced.
  useLayoutEffect(guardEverywhere, []);
  const isQuestion = ask.kind === "question";
  const isLocked = answer.isPending || answer.isSuccess;
  const text = typed.trim() || undefined;
  const accept = (reply?: string): void => answer.mutate({ allow: true, reach, text: reply });
  const refuse = (): void => answer.mutate({ allow: false, reach, text });
  const textName = isQuestion ? "Your answer" : "Reason, if you refuse";

  return (
    <>
      {ask.options && ask.options.length > 0 && (
        <div className="-m-1 flex min-h-10 flex-wrap gap-2 overflow-y-auto p-1">
          {[...new Set(ask.options)].map((option) => (
            <SteadyButton
              key={option}
              disabled={isLocked}
              onClick={() => accept(option)}
              className="h-auto! min-h-8 max-w-full py-1 text-start whitespace-normal! wrap-anywhere"
            >
              {printable(option)}
            </SteadyButton>
          ))}
        </div>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <input
          aria-label={textName}
          placeholder={textName}
          value={typed}
          maxLength={MAX_ANSWER_CHARS}
          onChange={(event) => revise(() => event.target.value)}
          onKeyDown={(event) => {
            if (!isEnter(event) || !text || isLocked) return;
            if (isQuestion) accept(text);
            else refuse();
          }}
          // An approval leaves a whole row to say how far it reaches.
          className={`h-8 min-w-0 grow rounded-lg border border-edge bg-raised px-3 shadow-card outline-offset-0 ${isQuestion ? "basis-72" : "basis-full"}`}
        />
        <ReachSelect ask={ask} reach={reach} onChange={setReach} />
        <SteadyButton disabled={isLocked} onClick={refuse} className="ms-auto">
          {isQuestion ? "Decline" : "Refuse"}
        </SteadyButton>
        <SteadyButton
          variant="primary"
          disabled={isLocked || (isQuestion && !text)}
          onClick={() => accept(isQuestion ? text : undefined)}
        >
          {isQuestion ? "Answer" : "Allow"}
        </SteadyButton>
      </div>
      <ErrorMessage error={answer.error} />
    </>
  );
}

function ReachSelect({
  ask: { kind, scopes, covers },
  reach,
  onChange,
}: {
  ask: Ask;
  reach: AnswerReach;
  onChange: (reach: AnswerReach) => void;
}): ReactNode {
  const wider = (["chat", "alike"] as const).flatMap((value) => {
    const scope = scopes[value];
    if (!scope) return [];
    const count = covers[value] ?? 1;
    const whom = kind === "question" ? "whoever asks the same" : printable(scope.label);
    return [[value, `In this chat: ${whom}${count > 1 ? ` (${count} waiting)` : ""}`] as const];
  });
  if (wider.length === 0) return null;
  return (
    <Select
      aria-label="Applies to"
      options={[["once", "Just this once"], ...wider]}
      value={reach}
      onChange={onChange}
      className="h-8 min-w-0 flex-1 basis-32 truncate rounded-lg border border-edge bg-raised px-3 shadow-card sm:max-w-sm"
    />
  );
}
