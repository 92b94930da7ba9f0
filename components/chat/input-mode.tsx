import { Clock } from "lucide-react";
import type { ReactNode } from "react";
import { Choices } from "@/components/ui/choices";
import { INPUT_MODES, type InputMode } from "@/lib/domain/message";
import { Chip } from "./chip";

/** Each mode in plain words: as a choice, and on a message that is still pending. */
export const MODE_WORDS: Record<InputMode, { name: string; meaning: string; pending: string }> = {
  steer: {
    name: "Right away",
    meaning: "At its next step, even in the middle of a turn.",
    pending: "read at the agent's next step",
  },
  queue: {
    name: "After this turn",
    meaning: "Once it has finished what it is doing.",
    pending: "read after this turn",
  },
  quiet: {
    name: "Quietly",
    meaning: "With its next turn. This does not wake it.",
    pending: "read with the next turn",
  },
};

const CHOICES = INPUT_MODES.map((value) => ({ value, ...MODE_WORDS[value] }));

export function ModeChoice({
  mode,
  onChoose,
}: {
  mode: InputMode;
  onChoose: (mode: InputMode) => void;
}): ReactNode {
  return (
    <Chip icon={Clock} name="Timing" value={MODE_WORDS[mode].name} isUsual={mode === "steer"}>
      <Choices
        legend="When the agent reads what you send"
        choices={CHOICES}
        chosen={mode}
        onChoose={onChoose}
      />
    </Chip>
  );
}
