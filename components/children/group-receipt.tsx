import { CheckCheck, Clock } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { NearViewport } from "@/components/chat/near-viewport";
import { useShell } from "@/components/shell/shell-context";
import { Step, stepAt } from "@/components/steps/step";
import { StepLine } from "@/components/steps/step-actions";
import { ActionButton } from "@/components/ui/action-button";
import { ErrorMessage } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { wakeSession } from "@/lib/client/api/session-actions";
import {
  countRetried,
  describeDeferral,
  obstacleToReading,
} from "@/lib/client/chat/group-receipts";
import type { NoticeRow } from "@/lib/client/chat/transcript-rows";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { formatExactCount } from "@/lib/client/text/format";
import { endedIn, type GroupTally } from "@/lib/domain/message";
import { pluralize } from "@/lib/util/text";
import { DELIVERED, Receipt } from "./receipt";

/** Up to this many, every receipt of an open group is in the page, where find-in-page reaches it. */
const MAX_DRAWN_RECEIPTS = 120;
const EAGER_RECEIPTS = 30;

/** Kept outside React, because the row is drawn afresh when it moves down to a later notice. */
const openReceipts = new Set<string>();

interface Props {
  /** As of the latest notice, so it also counts those that are not loaded. */
  tally: GroupTally;
  notices: readonly NoticeRow[];
}

/** One receipt for all the notices of a group, which opens to show each. */
export function GroupReceipt({ tally, notices }: Props): ReactNode {
  const { id, size, failed, cancelled } = tally;
  const ended = endedIn(tally);
  const isWaiting = notices.some(({ progress }) => progress === "waiting");
  const inInbox = notices.filter(({ message }) => message.pending).length;
  const shortened = notices.filter(({ progress }) => progress === "shortened").length;
  // The row moves down to its latest notice, which may be past the results of the retries.
  const retried = useLive(({ subtree }) => countRetried(notices, subtree.cards));
  const summary = (
    <span className="min-w-0 tabular-nums">
      <span className="font-medium text-soft">
        {ended < size && `${formatExactCount(ended)} of `}
        {pluralize(size, "child", "children")}
      </span>{" "}
      {failed + cancelled > 0 ? "ended" : "finished"}
      {failed > 0 && (
        <>
          {" "}
          ·{" "}
          <span className={`whitespace-nowrap ${retried < failed ? "text-bad" : ""}`}>
            {failed} failed{retried > 0 && `, ${retried} since retried`}
          </span>
        </>
      )}
      {cancelled > 0 && <span className="whitespace-nowrap"> · {cancelled} cancelled</span>}
      {isWaiting && inInbox === 0 && " · waiting for the agent"}
      {!isWaiting && <> · {DELIVERED}</>}
      {shortened > 0 && <span className="text-warn">, {shortened} shortened to fit</span>}
    </span>
  );
  const whenRead = inInbox > 0 && <WhenRead tally={tally} count={inInbox} />;
  return (
    <div data-testid="group-receipt" className="@container">
      <Disclosure
        icon={isWaiting ? <Clock /> : <CheckCheck />}
        summary={summary}
        whileClosed={<div className="ps-6.25">{whenRead}</div>}
        startsOpen={openReceipts.has(id)}
        onToggle={(isOpen) => openReceipts[isOpen ? "add" : "delete"](id)}
      >
        <div className="-mt-1">
          {whenRead}
          {notices.map(({ key, message, progress }, at) => (
            <Member
              key={key}
              notice={message}
              progress={progress}
              windowed={notices.length > MAX_DRAWN_RECEIPTS}
              eager={at < EAGER_RECEIPTS}
            />
          ))}
        </div>
      </Disclosure>
    </div>
  );
}

const Member = memo(function Member({
  windowed,
  eager,
  ...receipt
}: Parameters<typeof Receipt>[0] & { windowed: boolean; eager: boolean }): ReactNode {
  return (
    <NearViewport windowed={windowed} eager={eager} estimatedHeight={28}>
      <Step step={stepAt("notice", receipt.notice.seq)}>
        <StepLine>
          <Receipt {...receipt} />
        </StepLine>
      </Step>
    </NearViewport>
  );
});

function WhenRead({ tally, count }: { tally: GroupTally; count: number }): ReactNode {
  const { canWrite } = useShell();
  const isFrozen = Boolean(useLiveSession().visit?.link.frozenAt);
  const id = useLive(({ session }) => session.id);
  const obstacle = useLive(obstacleToReading);
  const whenOver = useLive(
    ({ session: { deferral }, now }) =>
      deferral && describeDeferral(tally, isFrozen ? null : deferral.dueAt - now),
  );
  const [error, setError] = useState<Error | null>(null);
  const isDeferred = whenOver !== undefined && endedIn(tally) < tally.size;
  const when = obstacle ?? (isDeferred ? whenOver : "at its next step");
  return (
    <>
      <div className="flex min-h-7 items-center justify-between gap-3">
        <p className="text-xs text-muted tabular-nums">
          The agent will read {pluralize(count, count < endedIn(tally) ? "new result" : "result")}{" "}
          {when}.
        </p>
        {canWrite && isDeferred && !obstacle && (
          <ActionButton size="small" action={() => wakeSession(id)} onError={setError}>
            Read now
          </ActionButton>
        )}
      </div>
      <ErrorMessage error={error} />
    </>
  );
}
