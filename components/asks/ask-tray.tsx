import { ListTodo } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Disclosure } from "@/components/ui/disclosure";
import { StatusIcon } from "@/components/ui/status";
import { groupSimilarAsks } from "@/lib/client/api/asks";
import { sessionHref } from "@/lib/client/browser/hrefs";
import { useLive } from "@/lib/client/live/use-live";
import type { Ask } from "@/lib/domain/asks";
import { printable } from "@/lib/util/printable";
import { asTitle } from "@/lib/util/text";
import { AnswerForm } from "./answer-form";

const MAX_LISTED_CHARS = 160;

/** One ask in full, the oldest unless another was picked, and the rest in a list beneath it. */
export function AskTray(): ReactNode {
  const { parentId, asks, openAsks } = useLive((state) => state.session);
  const [pickedId, pick] = useState<string>();
  const ask = asks.find((one) => one.id === pickedId) ?? asks[0];
  if (!ask) return null;
  // A child's page is not told how many of the tree's asks are its own.
  const more = (parentId === null ? openAsks : asks.length) - 1;
  return (
    <section
      aria-label="Waiting for you"
      className="flex max-h-[55dvh] flex-col overflow-y-auto rounded-xl border border-warn/40 bg-raised shadow-card"
    >
      <AskWithForm key={ask.id} ask={ask} />
      {more > 0 && (
        <div className="border-t px-3 py-0.5">
          <Disclosure icon={<ListTodo />} summary={`${more} more waiting`}>
            <OtherAsks asks={asks.filter((one) => one !== ask)} onPick={pick} />
            {more >= asks.length && (
              <p className="text-xs text-muted">The newest appear as these are answered.</p>
            )}
          </Disclosure>
        </div>
      )}
    </section>
  );
}

/** An ask of this session or a descendant, and the form that answers it. */
export function AskWithForm({ ask }: { ask: Ask }): ReactNode {
  const { canWrite } = useShell();
  const { id, asks } = useLive((state) => state.session);
  return (
    <div data-testid="ask" className="flex flex-col gap-2 p-3">
      <AskDetails ask={ask} isOwn={ask.asker.id === id} />
      {canWrite ? (
        <AnswerForm ask={ask} waiting={asks} />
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

function OtherAsks({ asks, onPick }: { asks: Ask[]; onPick: (id: string) => void }): ReactNode {
  return (
    <div className="max-h-40 overflow-y-auto">
      {groupSimilarAsks(asks).map(({ key, label, asks: alike }) => (
        <section key={key} aria-label={label}>
          <h2 className="py-1 text-xs font-medium text-muted first-letter:uppercase">
            {label} · {alike.length}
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
