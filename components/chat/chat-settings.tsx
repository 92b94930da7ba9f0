import { SlidersHorizontal } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { INPUT_CLASSES } from "@/components/ui/field";
import { isEnter } from "@/components/ui/keyboard";
import { type Choice, RadioGroup } from "@/components/ui/radio-group";
import { isScriptedModel, modelChoices, shortModelName, useModels } from "@/lib/client/api/models";
import type { ChatChanges } from "@/lib/domain/requests";
import type { AnswerMode, Effort, Execution, Session } from "@/lib/domain/session";
import { SettingChip } from "./setting-chip";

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

const ANSWERING: Choice<AnswerMode>[] = [
  { value: "always", name: "Always", meaning: "Every message is for the agent." },
  {
    value: "mentioned",
    name: "When mentioned",
    meaning: "People talk among themselves until one writes @agent. It then reads it all.",
  },
];

const EFFORTS: Choice<Effort | "default">[] = [
  { value: "default", name: "Default" },
  { value: "low", name: "Low" },
  { value: "medium", name: "Medium" },
  { value: "high", name: "High" },
];

interface Props {
  settings: Pick<Session, "model" | "effort" | "delegation" | "answers" | "approvals">;
  /** The choice of `approvals`, which a stored chat changes by a request of its own. */
  children: ReactNode;
  error?: Error | null;
  /** True in a stored chat. */
  savesAtOnce?: boolean;
  onChange: (changes: ChatChanges) => void;
}

export function ChatSettings({
  settings: { model, effort, delegation, answers, approvals },
  children,
  error = null,
  savesAtOnce,
  onChange,
}: Props): ReactNode {
  const models = useModels();
  const choices = modelChoices(models.data, model).map((value) => ({
    value,
    name: value,
    meaning: isScriptedModel(value) ? "Plays the tour from a script. It is not an AI." : undefined,
  }));
  const modelName = model ? shortModelName(model) : "No model";
  const facts = [
    // First, since a phone cuts off the end.
    approvals !== "ask" && approvals,
    modelName,
    effort,
    delegation === "foreground" && delegation,
  ];
  // No form of its own, since React would pass its submission on to the composer's.
  const onOtherModel = (event: KeyboardEvent<HTMLInputElement>): void => {
    const typed = event.currentTarget.value.trim();
    if (isEnter(event) && typed) onChange({ model: typed });
  };
  return (
    <SettingChip
      icon={SlidersHorizontal}
      name="Chat settings"
      value={facts.filter(Boolean).join(" · ")}
    >
      {choices.length > 0 && (
        <RadioGroup
          savesAtOnce={savesAtOnce}
          legend="Model"
          choices={choices}
          chosen={model}
          onChoose={(chosen) => onChange({ model: chosen })}
        />
      )}
      {choices.length > 0 && (
        <div className="px-2">
          <input
            aria-label="Another model"
            placeholder="Or type connection/model, then Enter"
            enterKeyHint="done"
            autoCapitalize="off"
            spellCheck={false}
            className={INPUT_CLASSES}
            onKeyDown={onOtherModel}
          />
        </div>
      )}
      <RadioGroup
        savesAtOnce={savesAtOnce}
        legend="Reasoning effort"
        inRow
        choices={EFFORTS}
        chosen={effort ?? "default"}
        onChoose={(chosen) => onChange({ effort: chosen === "default" ? null : chosen })}
      />
      {children}
      <RadioGroup
        savesAtOnce={savesAtOnce}
        legend="How new children run"
        choices={DELEGATIONS}
        chosen={delegation}
        onChoose={(chosen) => onChange({ delegation: chosen })}
      />
      <RadioGroup
        savesAtOnce={savesAtOnce}
        legend="When the agent answers"
        choices={ANSWERING}
        chosen={answers}
        onChoose={(chosen) => onChange({ answers: chosen })}
      />
      <ErrorMessage error={error ?? models.error} className="px-2 pb-1" />
    </SettingChip>
  );
}
