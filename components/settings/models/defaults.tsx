import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, type FieldReader } from "@/components/ui/form";
import { Section } from "@/components/ui/section";
import { modelChoices, useSetModelDefaults } from "@/lib/client/api/models";
import type { ModelSettings } from "@/lib/domain/models";

export function DefaultModels({ settings }: { settings: ModelSettings }): ReactNode {
  const { defaultModel, childModel, isDefaultFixed } = settings;
  const save = useSetModelDefaults();
  const list = useId();
  const onSubmit = (field: FieldReader): void => {
    const chats = field("chats").trim();
    const isChanged = !isDefaultFixed && chats !== defaultModel;
    save.mutate({
      ...(isChanged && { defaultModel: chats || null }),
      childModel: field("children").trim() || null,
    });
  };
  return (
    <Section
      title="Defaults"
      text="Any model that a connection serves, written as connection/model."
    >
      <Form onSubmit={onSubmit} className="card flex flex-col gap-4 p-4">
        <div className="grid gap-4 md:grid-cols-2" onInput={save.reset}>
          <Field
            key={`chats ${defaultModel}`}
            name="chats"
            label="Default for chats"
            hint={isDefaultFixed ? "Set by SKEIN_MODEL." : "For chats that have chosen none."}
            disabled={isDefaultFixed}
            defaultValue={defaultModel ?? ""}
            list={list}
            spellCheck={false}
          />
          <Field
            key={`children ${childModel}`}
            name="children"
            label="Default for children"
            hint="For those that are given none, forks aside."
            placeholder="Their parent's"
            defaultValue={childModel ?? ""}
            list={list}
            spellCheck={false}
          />
        </div>
        <datalist id={list}>
          {modelChoices(settings, null).map((model) => (
            <option key={model}>{model}</option>
          ))}
        </datalist>
        <ErrorMessage error={save.error} />
        <div className="flex items-center gap-3">
          <Button type="submit" disabled={save.isPending}>
            Set defaults
          </Button>
          <output className="text-muted">{save.isSuccess && "The defaults are set."}</output>
        </div>
      </Form>
    </Section>
  );
}
