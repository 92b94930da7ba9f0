import { Clock } from "lucide-react";
import type { ReactNode } from "react";
import { RadioGroup } from "@/components/ui/radio-group";
import { INPUT_MODES, type InputMode } from "@/lib/domain/message";
import { SettingChip } from "./setting-chip";

/** Each mode in plain words: as a choice, and on a message that is still pending. */
export const INPUT_MODE_LABELS: Record<
  InputMode,
  { name: string; meaning: string; pending: string }
> = {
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

const CHOICES = INPUT_MODES.map((value) => ({ value, ...INPUT_MODE_LABELS[value] }));

export function InputModePicker({
  mode,
  onChoose,
}: {
  mode: InputMode;
  onChoose: (mode: InputMode) => void;
}): ReactNode {
  return (
    <SettingChip
      icon={Clock}
      name="Timing"
      value={INPUT_MODE_LABELS[mode].name}
      isDefault={mode === "steer"}
    >
      <RadioGroup
        legend="When the agent reads what you send"
        choices={CHOICES}
        chosen={mode}
        onChoose={onChoose}
      />
    </SettingChip>
  );
}
