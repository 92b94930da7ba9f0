import { ArrowUpRight, MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ThreadCard } from "@/components/comments/thread-card";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import { useLive, useLiveSession, useThreads } from "@/lib/client/live/use-live";
import type { Thread, ThreadSubject } from "@/lib/domain/comments";
import { formatStep } from "@/lib/domain/step-address";
import { containsAllWords } from "@/lib/util/fold-text";
import { pluralize } from "@/lib/util/text";
import { Footer, ParameterSelect, SearchField, Toolbar } from "../controls";
import { useCoversChat } from "../use-covers-chat";

const THREADS_PER_PAGE = 30;

const KINDS: Record<ThreadSubject["kind"], string> = {
  message: "Message",
  notice: "Notice",
  call: "Call",
  result: "Result",
};

/** Every thread of the session and its descendants, oldest first, to answer or resolve in place. */
export function CommentsTab(): ReactNode {
  const live = useLiveSession();
  const { principal, canWrite } = useShell();
  const all = [...useThreads(({ byStep }) => byStep).values()];
  const cards = useLive((state) => state.subtree.cards);
  const { get } = useInspectorLocation();
  const [limit, setLimit] = useState(THREADS_PER_PAGE);
  // A thread that is resolved meanwhile keeps its place, and the focus, until the view is left.
  const [resolvedBefore] = useState(() => new Set(all.filter(isResolved).map(({ id }) => id)));
  if (all.length === 0) {
    const how = "Choose Comment on any message, tool call or result to begin a thread.";
    const text = canWrite ? how : "Comments on messages, tool calls and results appear here.";
    return <EmptyState icon={MessageSquare} title="No comments yet" text={text} />;
  }

  const isShown = (thread: Thread): boolean => {
    switch (get("show")) {
      case "all":
        return true;
      case "resolved":
        return isResolved(thread);
      case "mine":
        return thread.comments.some(({ mentionedIds }) => mentionedIds.includes(principal.id));
      default:
        return !isResolved(thread) || !resolvedBefore.has(thread.id);
    }
  };
  const labelOf = ({ sessionId }: Thread): string => cards.get(sessionId)?.label ?? "The chat";
  const shown = all
    .filter(isShown)
    .filter((thread) => containsAllWords(wordsOf(thread, labelOf(thread)), get("q") ?? ""));
  const views: [string, string][] = [
    ["open", "Open"],
    ["resolved", "Resolved"],
    ["all", "All"],
  ];
  if (!live.visit) views.push(["mine", "Mentioning me"]);
  const resolved = all.filter(isResolved).length;

  return (
    <>
      <Toolbar>
        <SearchField label="Search comments" hint="Search" />
        <ParameterSelect label="Threads to show" parameter="show" options={views} />
      </Toolbar>
      <div className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3 pt-2">
        {shown.slice(0, limit).map((thread) => (
          <article key={thread.id} className="mx-auto w-full max-w-2xl">
            <Subject thread={thread} label={labelOf(thread)} />
            <ThreadCard sessionId={thread.sessionId} step={thread} thread={thread} />
          </article>
        ))}
        {shown.length === 0 && (
          <p className="p-6 text-center text-muted">No thread fits this view.</p>
        )}
        {shown.length > limit && (
          <Button className="self-center" onClick={() => setLimit(limit + THREADS_PER_PAGE)}>
            Show more threads
          </Button>
        )}
      </div>
      <Footer>
        {pluralize(all.length - resolved, "open thread")}, {resolved} resolved
      </Footer>
    </>
  );
}

function isResolved({ resolved }: Thread): boolean {
  return resolved !== null;
}

function wordsOf({ subject, comments }: Thread, label: string): string {
  const said = comments.flatMap(({ author, text }) => [author.name, text]);
  return [label, subject.tool, subject.quote, ...said].join("\n");
}

/** Says where a thread is, and leads there. */
function Subject({ thread, label }: { thread: Thread; label: string }): ReactNode {
  const { kind, tool, quote } = thread.subject;
  const isOwn = useLive((state) => state.session.id === thread.sessionId);
  const coversChat = useCoversChat();
  const show = (): void => {
    const step = formatStep(thread);
    if (isOwn)
      navigateInspector({ message: step, mark: null, ...(coversChat && { inspect: null }) });
    else navigateInspector({ inspect: "tree", child: thread.sessionId, at: step });
  };
  return (
    <button
      type="button"
      title="Show the step"
      onClick={show}
      className="group mb-1 block w-full rounded-md px-1.5 py-1 text-start text-xs hover:bg-wash touch:min-h-11"
    >
      <span className="flex items-center gap-1.5">
        <bdi className="truncate text-sm font-semibold">{label}</bdi>{" "}
        <span className="truncate text-muted">{tool ? `Call of ${tool}` : KINDS[kind]}</span>
        <ArrowUpRight className="ms-auto size-3.5 text-muted group-hover:text-ink" />
      </span>{" "}
      <span dir="auto" className="line-clamp-2 text-soft wrap-anywhere">
        {quote}
      </span>
    </button>
  );
}
