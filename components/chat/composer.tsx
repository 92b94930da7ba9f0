import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { TrayItems } from "@/components/attachments";
import { AttachButton } from "@/components/attachments/attach-button";
import { useDropAndPaste } from "@/components/attachments/use-drop-and-paste";
import { UnsentMessages } from "@/components/outbox/unsent-messages";
import { COMPOSER_ID } from "@/components/shell/shell-context";
import type { ChatAudience } from "@/components/team/mention-warnings";
import { useMentions } from "@/components/team/use-mentions";
import { IconButton } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { isEnter } from "@/components/ui/keyboard";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { WrittenMessage } from "@/lib/client/outbox/unsent-message";
import { MAX_MESSAGE_CHARS } from "@/lib/domain/limits";
import type { Session } from "@/lib/domain/session";
import { useDraft } from "./use-draft";
import { useSlashCommands } from "./use-slash-commands";

const TOO_LONG = `Not sent. A message can have at most ${MAX_MESSAGE_CHARS.toLocaleString("en-US")} characters.`;

interface Props {
  /** Absent before the chat exists. */
  session?: Pick<Session, "id" | "rootId">;
  placeholder: string;
  disabled?: boolean;
  /** Who will be able to read what is sent. */
  audience: ChatAudience;
  /** Called with the text on each change, and with an empty string once it is sent. */
  onType?: (text: string) => void;
  /** Must put the message in the outbox, since the composer forgets it. */
  onSend: (message: WrittenMessage) => void;
  /** Controls at the start of the lower row. */
  options?: ReactNode;
  /** Controls beside Send. */
  actions?: ReactNode;
}

/** What is typed lives here alone, so that typing redraws nothing else. */
export function Composer({
  session,
  placeholder,
  disabled = false,
  audience,
  onType,
  onSend,
  options,
  actions,
}: Props): ReactNode {
  const { text, revise, tray, isEmpty, showsTray, putBack } = useDraft(session?.id);
  const [refusal, setRefusal] = useState<Error | null>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const isReady = useHydrated() && !disabled;
  const { isDragging, onPaste } = useDropAndPaste(tray);
  const [awaitsUploads, setAwaitsUploads] = useState(false);
  const [caret, setCaret] = useState(0);
  const edit = ({ value, selectionEnd }: HTMLTextAreaElement): void => {
    revise(() => value);
    setCaret(selectionEnd);
    onType?.(value);
  };
  const mentions = useMentions(audience, text, caret, (start, words) => {
    const input = field.current!;
    input.setRangeText(words, start, caret, "end");
    edit(input);
  });

  useEffect(() => {
    // On a phone, focus would raise the keyboard over what the person came to read.
    if (isReady && matchMedia("(pointer: fine)").matches) field.current?.focus();
  }, [isReady]);

  const dispatch = (words: string): void => {
    if (words.length > MAX_MESSAGE_CHARS) return setRefusal(new Error(TOO_LONG));
    onSend({ text: words, attachments: tray.take() });
    revise(() => "");
    onType?.("");
    setRefusal(null);
    field.current?.focus();
  };
  const takeBack = (message: WrittenMessage): void => {
    putBack(message);
    field.current?.focus();
  };
  const send = (): void => {
    if (isEmpty || awaitsUploads) return;
    if (!tray.isUploading()) return dispatch(text);
    setAwaitsUploads(true);
    void tray.waitForUploads().then((isWhole) => {
      setAwaitsUploads(false);
      if (isWhole && field.current) dispatch(field.current.value);
    });
  };
  const clear = (): void => revise(() => "");
  const commands = useSlashCommands({ text, chatId: session?.rootId ?? null, clear, send });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (commands.takeKey(event) || mentions.takeKey(event)) return;
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    send();
  };

  const box = (
    <div className="relative rounded-2xl border border-edge bg-raised shadow-card transition-colors has-[textarea:focus]:border-accent/50">
      {isDragging && (
        <p className="pointer-events-none absolute -inset-px z-10 grid place-items-center rounded-2xl border border-dashed border-accent bg-raised font-medium text-accent">
          Drop files or folders to attach them
        </p>
      )}
      {showsTray && <TrayItems tray={tray} />}
      <textarea
        ref={field}
        id={COMPOSER_ID}
        {...mentions.field}
        {...commands.field}
        aria-label="Message"
        aria-autocomplete="list"
        dir="auto"
        enterKeyHint="send"
        placeholder={placeholder}
        disabled={!isReady}
        value={text}
        onChange={(event) => edit(event.target)}
        onSelect={(event) => setCaret(event.currentTarget.selectionEnd)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        className="block field-sizing-content max-h-[35dvh] min-h-11 w-full resize-none px-4 pt-3 pb-1 text-base outline-none"
      />
      {commands.menu}
      {mentions.hints}
      <ErrorMessage error={refusal} className="px-4 pt-1" />
      {awaitsUploads && (
        <output className="block px-4 pt-1 text-xs text-muted">
          It will be sent when the uploads end.
        </output>
      )}
      <div className="@container flex items-center gap-1 p-2">
        <AttachButton disabled={!isReady} onPick={tray.add} />
        {options}
        <div className="ms-auto flex gap-2 ps-1">
          {actions}
          <IconButton
            icon={ArrowUp}
            label="Send"
            variant={isEmpty ? "outline" : "primary"}
            disabled={isEmpty || awaitsUploads}
            onClick={send}
          />
        </div>
      </div>
    </div>
  );
  return (
    <div>
      <UnsentMessages sessionId={session?.id} onEdit={takeBack} />
      {box}
    </div>
  );
}
