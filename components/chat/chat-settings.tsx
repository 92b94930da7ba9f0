import { SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { Refusal } from "@/components/ui/callout";
import { isScripted, modelChoices, shortModelName, useModels } from "@/lib/client/models";
import type { ChatChanges } from "@/lib/domain/requests";
import type { Answers, Execution } from "@/lib/domain/session";
import { Chip, type Choice, Choices } from "./choices";

const DELEGATIONS: Choice<Execution>[] = [
  {
    value: "background",
    name: "Background",
    meaning: "Children carry on when the agent's turn ends or is stopped.",
  },
  {
    value: "foreground",
    name: "Foreground",
    meaning: "The turn stays open for its children, and Stop pauses them too.",
  },
];

const ANSWERING: Choice<Answers>[] = [
  { value: "always", name: "Always", meaning: "Every message is for the agent." },
  {
    value: "mentioned",
    name: "When mentioned",
    meaning: "People talk among themselves until one writes @agent. It then reads it all.",
  },
];

interface Props {
  model: string | null;
  delegation: Execution;
  answers: Answers;
  error?: Error | null;
  onChange: (changes: ChatChanges) => void;
}

export function ChatSettings({
  model,
  delegation,
  answers,
  error = null,
  onChange,
}: Props): ReactNode {
  const models = useModels();
  const choices = modelChoices(models.data, model).map((value) => ({
    value,
    name: value,
    meaning: isScripted(value) ? "Plays the tour from a script. It is not an AI." : undefined,
  }));
  const modelName = model ? shortModelName(model) : "No model";
  return (
    <Chip
      icon={SlidersHorizontal}
      name="Chat settings"
      value={delegation === "foreground" ? `${modelName} · foreground` : modelName}
    >
      {choices.length > 0 && (
        <Choices
          legend="Model"
          choices={choices}
          chosen={model}
          onChoose={(chosen) => onChange({ model: chosen })}
        />
      )}
      <Choices
        legend="How new children run"
        choices={DELEGATIONS}
        chosen={delegation}
        onChoose={(chosen) => onChange({ delegation: chosen })}
      />
      <Choices
        legend="When the agent answers"
        choices={ANSWERING}
        chosen={answers}
        onChoose={(chosen) => onChange({ answers: chosen })}
      />
      <Refusal error={error ?? models.error} className="px-2 pb-1" />
    </Chip>
  );
}
