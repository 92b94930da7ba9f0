import { ListTodo } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Disclosure } from "@/components/ui/disclosure";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { StatusIcon } from "@/components/ui/status";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { groupSimilarAsks } from "@/lib/client/chat/ask-groups";
import { useLive } from "@/lib/client/live/use-live";
import type { Ask } from "@/lib/domain/asks";
import { printable } from "@/lib/util/printable";
import { asTitle } from "@/lib/util/text";
import { AnswerForm } from "./answer-form";

const MAX_LISTED_CHARS = 160;

/** One ask in full, the oldest unless another was picked, and the rest in a list beneath it. */
export function AskTray(): ReactNode {
  const { asks, unlistedAsks } = useLive((state) => state.session);
  const [pickedId, pick] = useState<string>();
  const ask = asks.find((one) => one.id === pickedId) ?? asks[0];
  if (!ask) return null;
  const more = asks.length + unlistedAsks - 1;
  return (
    <section
      aria-label="Waiting for you"
      className="flex max-h-[55dvh] flex-col rounded-xl border border-warn/40 bg-raised shadow-card"
    >
      <AskWithForm key={ask.id} ask={ask} />
      {more > 0 && (
        <div className="max-h-[20dvh] shrink-0 overflow-y-auto border-t px-3 py-0.5">
          <Disclosure icon={<ListTodo />} summary={`${more} more waiting`}>
            <OtherAsks
              asks={asks.filter((one) => one !== ask)}
              isAll={unlistedAsks === 0}
              onPick={pick}
            />
            {unlistedAsks > 0 && (
              <p className="text-xs text-muted">
                {unlistedAsks} more will be listed as these are answered.
              </p>
            )}
          </Disclosure>
        </div>
      )}
    </section>
  );
}

/** An ask of this session or a descendant, and its form, which stays in view as the rest scrolls. */
export function AskWithForm({ ask }: { ask: Ask }): ReactNode {
  const { canWrite } = useShell();
  const id = useLive((state) => state.session.id);
  return (
    <div data-testid="ask" className="flex min-h-0 flex-col gap-2 overflow-y-auto p-3">
      <div
        {...KEYBOARD_SCROLL_PROPS}
        className="flex min-h-11 flex-col gap-2 overflow-y-auto -outline-offset-2"
      >
        <AskDetails ask={ask} isOwn={ask.asker.id === id} />
      </div>
      {canWrite ? (
        <AnswerForm ask={ask} />
      ) : (
        <p className="text-xs text-muted">As a viewer, you cannot answer this.</p>
      )}
    </div>
  );
}

/** Marks that would hide or reorder what is being approved are made visible. */
function AskDetails({ ask, isOwn }: { ask: Ask; isOwn: boolean }): ReactNode {
  const { kind, asker, title, detail } = ask;
  const hasNoPage = useLive((state) => state.subtree.cards.get(asker.id)?.mode === "external");
  return (
    <>
      <div className="flex gap-2.5">
        <StatusIcon status="waiting" className="mt-0.5" />
        <div className="min-w-0 wrap-anywhere">
          <p className="text-muted">
            {isOwn || hasNoPage ? (
              printable(asker.name)
            ) : (
              <Link
                href={sessionHref(asker.id)}
                prefetch={false}
                className="rounded font-medium text-ink underline decoration-edge underline-offset-3 hover:decoration-current"
              >
                {printable(asker.name)}
              </Link>
            )}{" "}
            {kind === "question" ? "has a question" : "needs your approval"}
          </p>
          <p className="font-semibold whitespace-pre-wrap">{printable(title)}</p>
        </div>
      </div>
      {detail && (
        <pre className="rounded-lg border bg-panel px-3 py-2 text-xs/5 whitespace-pre-wrap wrap-anywhere">
          {printable(detail)}
        </pre>
      )}
    </>
  );
}

function OtherAsks({
  asks,
  isAll,
  onPick,
}: {
  asks: Ask[];
  isAll: boolean;
  onPick: (id: string) => void;
}): ReactNode {
  return (
    <div>
      {groupSimilarAsks(asks).map(({ key, label, asks: alike }) => (
        <section key={key} aria-label={label}>
          <h2 className="py-1 text-xs font-medium text-muted first-letter:uppercase">
            {label} · {alike.length}
            {!isAll && " listed"}
          </h2>
          {alike.map(({ id, asker, title, detail }) => (
            <button
              key={id}
              type="button"
              onClick={() => onPick(id)}
              className="flex w-full gap-2 rounded-md px-2 py-1 text-start -outline-offset-2 hover:bg-wash"
            >
              <span className="max-w-2/5 shrink-0 truncate font-medium">{asker.name}</span>{" "}
              <span className="truncate text-muted">
                {printable(asTitle(detail ?? title, MAX_LISTED_CHARS))}
              </span>
            </button>
          ))}
        </section>
      ))}
    </div>
  );
}
