import { CircleAlert, ScanText, SquareTerminal } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import { useStep } from "@/lib/client/inspector/use-step";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { LATEST_STEP } from "@/lib/domain/steps";
import { Loading, SMALL_CONTROL_CLASSES } from "../controls";
import { StepRequest } from "./request";
import { StepFacts } from "./step-facts";
import { StepButtons, StepChart } from "./step-picker";

export function ModelTab(): ReactNode {
  const { childId, get } = useInspectorLocation();
  const sessionId = useLive(
    ({ session, subtree }) => subtree.cards.get(childId ?? "")?.id ?? session.id,
  );
  const isExternal = useLive(({ subtree }) => subtree.cards.get(sessionId)?.mode === "external");
  if (!isExternal) return <Steps sessionId={sessionId} stepId={get("step") || LATEST_STEP} />;
  return (
    <>
      <SessionBar sessionId={sessionId} />
      <EmptyState
        icon={SquareTerminal}
        title="An external agent"
        text="It calls its model by itself, so Skein does not see its requests."
      />
    </>
  );
}

function Steps({ sessionId, stepId }: { sessionId: string; stepId: string }): ReactNode {
  const { data, error, refetch } = useStep(sessionId, stepId);
  const tryLatest = (): void =>
    stepId === LATEST_STEP ? void refetch() : navigateInspector({ step: null });
  return (
    <>
      <SessionBar sessionId={sessionId}>
        {data?.step && <StepButtons {...data} step={data.step} />}
      </SessionBar>
      {error && (
        <div className="p-3">
          <Callout
            tone="bad"
            icon={CircleAlert}
            action={
              <Button size="small" onClick={tryLatest}>
                Show the latest
              </Button>
            }
          >
            {error.message}
          </Callout>
        </div>
      )}
      {!data && !error && <Loading />}
      {data?.step === null && (
        <EmptyState
          icon={ScanText}
          title="No model call yet"
          text="Once a call has ended, its whole request is here: system prompt, tools and every message."
        />
      )}
      {data?.step && (
        <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 pt-3 pb-8 *:shrink-0">
          <StepChart nearby={data.nearby} step={data.step} />
          <StepFacts step={data.step} />
          <StepRequest key={`${sessionId}/${data.step.id}`} step={data.step} />
        </div>
      )}
    </>
  );
}

/** Whose steps are shown, and beside that whatever moves between them. */
function SessionBar({
  sessionId,
  children,
}: {
  sessionId: string;
  children?: ReactNode;
}): ReactNode {
  const live = useLiveSession();
  const top = useLive(({ session }) => session.id);
  const title = useLive(({ session }) => session.title);
  const count = useLive(({ subtree }) => subtree.cards.size);
  // A label never changes, so a thousand options are drawn again only when a child is born.
  const options = useMemo(
    () =>
      [...live.get().subtree.cards.values()]
        .slice(0, count)
        .filter(({ id }) => id !== top)
        .map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        )),
    [live, top, count],
  );
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b ps-3 pe-1">
      <select
        aria-label="Agent"
        value={sessionId}
        onChange={({ target: { value } }) =>
          navigateInspector({ child: value === top ? null : value, step: null })
        }
        className={`me-auto max-w-64 min-w-0 truncate px-2 ${SMALL_CONTROL_CLASSES}`}
      >
        <option value={top}>{title}</option>
        {options}
      </select>
      {children}
    </div>
  );
}
