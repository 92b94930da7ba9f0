import { nanoid } from "nanoid";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useDraftKey, useSavedText } from "@/components/chat/use-saved-text";
import { useMentions } from "@/components/team/use-mentions";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keyboard";
import { readDraft, saveDraft } from "@/lib/client/browser/drafts";
import { useLive } from "@/lib/client/live/use-live";
import { MAX_COMMENT_CHARS } from "@/lib/domain/comments";
import { findMentions, mentionsAgent } from "@/lib/domain/mentions";
import { pluralize } from "@/lib/util/text";

const TOO_LONG = `Not saved. A comment can have at most ${pluralize(MAX_COMMENT_CHARS, "character")}.`;

interface Props {
  /** What is typed is kept in the browser under this name, until the server has it. */
  draftName: string;
  label: string;
  verb: string;
  /** It takes the focus, and shows its buttons even while it is empty. */
  isWanted: boolean;
  /** `requestKey` is the same for each try with the same text, also after a reload. */
  save: (text: string, requestKey: string) => Promise<unknown>;
  onCancel: () => void;
}

export function CommentForm({
  draftName,
  label,
  verb,
  isWanted,
  save,
  onCancel,
}: Props): ReactNode {
  const [text, revise] = useSavedText(draftName);
  const keyName = `${useDraftKey(draftName)}/request`;
  const session = useLive((state) => state.session);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [isSaving, setSaving] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  useEffect(() => {
    if (!isWanted || !field.current) return;
    field.current.focus();
    field.current.selectionStart = field.current.value.length;
  }, [isWanted]);
  const hasButtons = isWanted || text !== "";
  useEffect(() => {
    if (!hasButtons || field.current !== document.activeElement) return;
    field.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [hasButtons]);

  const setText = (words: string): void => {
    revise(() => words);
    saveDraft(keyName, "");
    setError(null);
  };
  const edit = ({ value, selectionEnd }: HTMLTextAreaElement): void => {
    setText(value);
    setCaret(selectionEnd);
  };
  const complete = (start: number, words: string): void => {
    if (!field.current) return;
    field.current.setRangeText(words, start, caret, "end");
    edit(field.current);
  };
  const mentions = useMentions(session, text, caret, complete, "people");

  const isEmpty = text.trim() === "";
  const submit = (): void => {
    if (isEmpty || isSaving) return;
    if (text.length > MAX_COMMENT_CHARS) return setError(new Error(TOO_LONG));
    const requestKey = readDraft(keyName) || nanoid();
    saveDraft(keyName, requestKey);
    field.current?.focus();
    setSaving(true);
    void save(text, requestKey)
      .then(() => setText(""), setError)
      .finally(() => setSaving(false));
  };
  const cancel = (): void => {
    setText("");
    onCancel();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Escape would otherwise also close an inspector that fills the window.
    if (event.key === "Escape") event.stopPropagation();
    if (mentions.takeKey(event)) return;
    if (event.key === "Escape" && isEmpty) cancel();
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    submit();
  };

  return (
    <div className="relative scroll-my-6 rounded-lg border border-edge bg-canvas has-[textarea:focus]:border-accent/50 [&_output]:px-2.5">
      <textarea
        ref={field}
        {...mentions.field}
        aria-label={label}
        aria-autocomplete="list"
        placeholder={`${label}. Type @ to mention someone.`}
        rows={1}
        dir="auto"
        enterKeyHint="send"
        readOnly={isSaving}
        value={text}
        onChange={({ target }) => edit(target)}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd)}
        onKeyDown={onKeyDown}
        className="block field-sizing-content max-h-48 w-full resize-none px-2.5 py-1.5 outline-none placeholder:truncate touch:min-h-11 touch:py-3"
      />
      {mentions.hints}
      {mentionsAgent(findMentions(text, [])) && (
        <output className="block pt-1 text-xs text-muted">
          The agent reads a comment only if you choose Send to the agent from its menu.
        </output>
      )}
      <ErrorMessage error={error} className="px-2.5 pt-1" />
      {hasButtons && (
        <div className="flex justify-end gap-1 p-1.5">
          <Button variant="ghost" size="small" disabled={isSaving} onClick={cancel}>
            Cancel
          </Button>
          <Button variant="primary" size="small" disabled={isEmpty || isSaving} onClick={submit}>
            {verb}
          </Button>
        </div>
      )}
    </div>
  );
}
