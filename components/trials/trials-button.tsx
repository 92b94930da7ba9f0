import { FlaskConical } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { onDemand } from "@/components/ui/on-demand";
import { usePopup } from "@/components/ui/popups";
import { useLive } from "@/lib/client/live/use-live";
import { TRIALS_HASH } from "@/lib/client/trials/address";
import type { Card } from "@/lib/domain/session";

const TrialsDialog = onDemand(async () => (await import("./trials-dialog")).TrialsDialog);

interface Props {
  /** The children to try again, or to compare with their trials. */
  cards: Card[];
  className?: string;
}

/** Opens the trials of one child or a few. It shows nothing where there can be none. */
export function TrialsButton({ cards, className }: Props): ReactNode {
  const { canWrite } = useShell();
  const isInTrial = useLive(({ session }) => session.trial !== undefined);
  const [trigger, popup] = usePopup("dialog");
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (location.hash !== TRIALS_HASH) return;
    history.replaceState(null, "", location.pathname + location.search);
    button.current?.click();
  }, []);

  const hasTrials = cards.some(({ trials }) => trials);
  const canTry = canWrite && cards.some(({ mode }) => mode === "local");
  if (isInTrial || !(canTry || hasTrials)) return null;
  return (
    <>
      <Button ref={button} size="small" className={className} {...trigger}>
        <FlaskConical />
        {hasTrials ? "Compare" : "Try again"}
      </Button>
      {popup && <TrialsDialog childIds={cards.map(({ id }) => id)} {...popup} />}
    </>
  );
}
