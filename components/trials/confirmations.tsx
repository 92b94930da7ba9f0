import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Confirm } from "@/components/ui/popups";
import { request } from "@/lib/client/api/http";
import { useLive } from "@/lib/client/live/use-live";
import type { Trial } from "@/lib/domain/trials";

interface AdoptionProps {
  trials: Trial[];
  onRefused: () => void;
  onClose: () => void;
}

export function ConfirmAdoption({ trials, onRefused, onClose }: AdoptionProps): ReactNode {
  const id = useLive(({ session }) => session.id);
  const body = { trialIds: trials.map((trial) => trial.id) };
  const adopt = useMutation({
    mutationFn: () => request("POST /sessions/{id}/adopt-trials", { params: { id }, body }),
    onError: onRefused,
  });
  const [title, results] =
    trials.length > 1
      ? [`Adopt ${trials.length} trials?`, "Their results replace the children's, and their"]
      : ["Adopt this trial?", "Its result replaces the child's, and its"];
  return (
    <Confirm
      title={title}
      text={`${results} file changes are made in the chat. As after a Retry, the parent is told, and a sheet’s output is written again.`}
      verb="Adopt"
      variant="primary"
      action={adopt}
      onClose={onClose}
    />
  );
}

export function ConfirmDiscard({
  trial,
  onClose,
}: {
  trial: Trial;
  onClose: () => void;
}): ReactNode {
  const params = { id: useLive(({ session }) => session.id), trialId: trial.id };
  const discard = useMutation({
    mutationFn: () => request("DELETE /sessions/{id}/trials/{trialId}", { params }),
  });
  return (
    <Confirm
      title={`Discard trial ${trial.number}?`}
      text="It is stopped, and its changes to files are deleted. What it has cost still counts."
      verb="Discard"
      action={discard}
      onClose={onClose}
    />
  );
}
