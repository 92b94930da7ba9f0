import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { QueryList } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { type Removal, RemoveButton } from "./remove-button";

export interface EditorProps<Item> {
  /** As it was when the form was opened. Without it, the form adds one. */
  existing: Item | undefined;
  onClose: () => void;
}

interface Props<Item> {
  title: string;
  text: string;
  /** Names the list. By default, the title does. */
  label?: string;
  /** Undefined while they load. */
  items: Item[] | undefined;
  error?: Error | null;
  /** What to say in place of an empty list. */
  empty?: string;
  /** Follows the verb in the names of an item's buttons. */
  nameOf: (item: Item) => string;
  /** Draws a `ListRow`, given the buttons that edit and remove its item. */
  row: (item: Item, buttons: ReactNode) => ReactNode;
  /** Whether an item gets those buttons. By default, each does. */
  canChange?: (item: Item) => boolean;
  removal?: (item: Item) => Removal;
  /** Draws a `ResourceForm`. It stays open if someone else changes or removes its item. */
  form?: (editor: EditorProps<Item>) => ReactNode;
  editVerb?: string;
  /** The name of the button that opens an empty form. */
  add?: string | false;
  opensWhenEmpty?: boolean;
  /** Goes above the list. */
  children?: ReactNode;
}

/** One kind of team resource on a page: its list, and the ways to add, edit and remove. */
export function ResourceSection<Item>(props: Props<Item>): ReactNode {
  const { title, text, label = title, items, error = null, empty, children } = props;
  const { nameOf, row, canChange, removal, form, editVerb = "Edit", add } = props;
  const [editing, setEditing] = useState<{ existing?: Item; isUnasked?: true } | null>(null);
  if (props.opensWhenEmpty && items?.length === 0 && !editing) setEditing({ isUnasked: true });
  const editedName = editing?.existing && nameOf(editing.existing);
  const onClose = (): void => setEditing(null);

  const buttonsOf = (item: Item): ReactNode => {
    if (canChange?.(item) === false) return null;
    const name = nameOf(item);
    const edit = (): void => setEditing({ existing: item });
    const onDone = name === editedName ? onClose : undefined;
    return (
      <>
        {form && <IconButton icon={Pencil} label={`${editVerb} ${name}`} onClick={edit} />}
        {removal && <RemoveButton {...removal(item)} name={name} onDone={onDone} />}
      </>
    );
  };

  return (
    <Section title={title} text={text}>
      {children}
      <QueryList label={label} query={{ data: items, error }} empty={empty}>
        {(item) => row(item, buttonsOf(item))}
      </QueryList>
      {editing && (
        <div key={editedName} ref={editing.isUnasked ? undefined : focusFirstField}>
          {form?.({ existing: editing.existing, onClose })}
        </div>
      )}
      {!editing && items && add && (
        <Button className="self-start" onClick={() => setEditing({})}>
          <Plus />
          {add}
        </Button>
      )}
    </Section>
  );
}

/** The form may open far below the row whose button was pressed. */
function focusFirstField(form: HTMLElement | null): void {
  form?.querySelector<HTMLElement>(":is(input, select, textarea):enabled")?.focus();
}
