import { FileText, Folder, GitBranch, Paperclip } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Menu, Panel, usePopup } from "@/components/ui/popups";
import {
  pickedFile,
  pickedFolder,
  pickedRepository,
  type PickedItem,
} from "@/lib/client/attachments/picked-item";

interface Props {
  disabled: boolean;
  onPick: (picks: PickedItem[]) => void;
}

export function AttachButton({ disabled, onPick }: Props): ReactNode {
  const [trigger, menu] = usePopup("menu");
  const [gitAnchor, setGitAnchor] = useState<HTMLElement | null>(null);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label="Attach" disabled={disabled} {...trigger} />
      <input
        ref={files}
        hidden
        type="file"
        multiple
        aria-label="Files to attach"
        onChange={(event) => onPick(takeFiles(event).map(pickedFile))}
      />
      {menu && (
        <Menu
          {...menu}
          label="Attach"
          side="top"
          groups={[
            [
              { icon: FileText, name: "Files or a zip", onSelect: () => files.current!.click() },
              { icon: Folder, name: "A folder", onSelect: () => folder.current!.click() },
              {
                icon: GitBranch,
                name: "A git repository",
                onSelect: () => setGitAnchor(menu.anchor),
              },
            ],
          ]}
        />
      )}
      <input
        ref={folder}
        hidden
        type="file"
        {...{ webkitdirectory: "" }}
        aria-label="Folder to attach"
        onChange={(event) => onPick([pickedFolder(takeFiles(event))])}
      />
      {gitAnchor && (
        <Panel anchor={gitAnchor} onClose={() => setGitAnchor(null)} label="A git repository">
          <Form
            className="flex flex-col gap-3 p-2"
            onSubmit={(field) => {
              onPick([pickedRepository(field("url"))]);
              setGitAnchor(null);
            }}
          >
            <Field
              label="Git address"
              hint="Its latest files are copied, without history. Add #name for a branch or tag."
              name="url"
              type="url"
              required
              autoComplete="off"
              placeholder="https://github.com/owner/name"
            />
            <Button type="submit" variant="primary" className="self-end">
              Clone
            </Button>
          </Form>
        </Panel>
      )}
    </>
  );
}

/** Empties the input, so that the same file can be picked again. */
function takeFiles({ target }: ChangeEvent<HTMLInputElement>): File[] {
  const taken = [...target.files!];
  target.value = "";
  return taken;
}
