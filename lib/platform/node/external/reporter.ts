import type {
  ExternalEnding,
  ExternalUsage,
  PermissionRequest,
} from "@/lib/activations/external/agent";
import { MAX_REPLY_CHARS } from "@/lib/domain/limits";
import type { Activity } from "@/lib/domain/session";
import { asTitle, pluralize, lastChars, firstChars } from "@/lib/util/text";
import type { BridgeMessage, PermissionAnswer } from "./messages";

const PROGRESS_EVERY_MS = 100;
const TAIL_CHARS = 4_000;
const TITLE_CHARS = 200;
const ERROR_CHARS = 2_000;
const MAX_DETAIL_CHARS = 50_000;
const MAX_REQUESTS = 10_000;

/** Sends an adapter's reports to the server. It bounds a program's output, and redacts secrets. */
export class BridgeReporter {
  private usage: ExternalUsage | undefined;
  private text = "";
  private isTextOver = false;
  private activity: Activity = { label: "Working" };
  private timer: NodeJS.Timeout | undefined;
  private hasEnded = false;
  private requests = 0;
  private readonly waiting = new Map<number, (allow: boolean) => void>();

  constructor(
    private readonly send: (message: BridgeMessage) => void,
    readonly redact: (text: string) => string,
  ) {}

  /** The program has answered, and so has met its deadline. */
  ready(): void {
    this.send({ type: "ready" });
    this.setActivity("Thinking");
  }

  /** Anything that the program said belongs in `detail`, which no link shows. */
  setActivity(label: string, detail?: string): void {
    this.activity = { label, detail };
    this.timer ??= setTimeout(() => this.flush(), PROGRESS_EVERY_MS);
  }

  /** What it writes after this is a new message. */
  reportToolUse(title: string): void {
    this.isTextOver = true;
    this.setActivity("Using a tool", title);
  }

  appendText(more: string): void {
    if (more) this.setText(this.isTextOver ? more : this.text + more);
  }

  /** A whole message. The last one is the answer. */
  setText(text: string): void {
    this.text = firstChars(text, MAX_REPLY_CHARS);
    this.isTextOver = false;
    this.setActivity("Writing");
    if (text.length <= MAX_REPLY_CHARS) return;
    this.end("max-tokens", `Its answer went past ${pluralize(MAX_REPLY_CHARS, "character")}.`);
  }

  /** Adds tokens to what is reported, however it ends. The cost is the total so far. */
  addUsage(more: ExternalUsage): void {
    const sum = (field: "inputTokens" | "outputTokens" | "cachedTokens"): number =>
      (this.usage?.[field] ?? 0) + (more[field] ?? 0);
    const tokens = { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
    this.usage = { ...more, ...tokens, cachedTokens: sum("cachedTokens") };
  }

  /** `input` is shown whole. What is too long for a person to check is denied. */
  requestPermission(
    { tool, title }: Omit<PermissionRequest, "detail">,
    input: unknown,
  ): Promise<boolean> {
    const id = ++this.requests;
    if (id > MAX_REQUESTS) this.end("error", `It made over ${pluralize(MAX_REQUESTS, "request")}.`);
    const detail = input === undefined ? undefined : this.redact(JSON.stringify(input, null, 2));
    if (this.hasEnded || (detail?.length ?? 0) > MAX_DETAIL_CHARS) return Promise.resolve(false);
    this.flush();
    this.send({ type: "permission", id, tool: this.line(tool), title: this.line(title), detail });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  resolvePermission({ id, allow }: PermissionAnswer): void {
    this.waiting.get(id)?.(allow);
    this.waiting.delete(id);
  }

  /** The first ending counts. */
  end(stopReason: ExternalEnding["stopReason"], why?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const error = why && firstChars(this.redact(why), ERROR_CHARS);
    this.send({
      type: "ending",
      stopReason,
      error,
      text: this.redact(this.text),
      usage: this.usage,
    });
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.hasEnded) return;
    const text = lastChars(this.redact(this.text), TAIL_CHARS);
    const { label, detail } = this.activity;
    this.send({ type: "progress", activity: { label, detail: detail && this.line(detail) }, text });
  }

  private line(text: string): string {
    return asTitle(this.redact(text), TITLE_CHARS);
  }
}
