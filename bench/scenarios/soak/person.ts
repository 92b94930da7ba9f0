import { setTimeout as sleep } from "node:timers/promises";
import type { TestPerson } from "@/e2e/support/people";
import type { ApiInit } from "@/e2e/support/server";
import { followEvents, httpStream } from "@/lib/api-client/follow-events";
import type { Child, Session } from "@/lib/domain/session";
import type { Random } from "@/test/simulation/random";
import type { Wish } from "./model";

const THINKING_MS = 15_000;
const MESSAGES_PER_CHAT = 8;
const WISHES: [weight: number, wish: Wish][] = [
  [50, "finish"],
  [25, "delegate"],
  [10, "nest"],
  [8, "write"],
  [3, "workflow"],
  [2, "shell"],
  [2, "external"],
];

/** What all the people have done, and been told. */
export interface Diary {
  /** By chat, the texts that were answered with 202. */
  acknowledged: Map<string, string[]>;
  /** The chats that anyone may join. */
  teamChatIds: string[];
  messages: number;
  stops: number;
  connections: number;
  /** Answers that no request should get. */
  errors: string[];
}

/** Someone with a chat and the sidebar open, who acts every 15 seconds or so. */
export class Person {
  private chatId = "";
  private tab = new AbortController();

  constructor(
    private readonly account: TestPerson,
    private readonly url: string,
    private readonly diary: Diary,
    private readonly random: Random,
  ) {}

  /** Leaves the tab open, so that the server's load is the same until it has been measured. */
  async work(until: AbortSignal): Promise<void> {
    await this.startChat();
    for (;;) {
      await sleep(this.random.int(0, 2 * THINKING_MS), null, { signal: until }).catch(() => {});
      if (until.aborted) return;
      await this.random.weighted([
        [70, () => this.write()],
        [10, () => this.writeAndStop()],
        [10, () => this.open(this.chatId)],
        [5, () => this.open(this.random.pick(this.diary.teamChatIds.slice(-5)) ?? this.chatId)],
        [5, () => this.ask("/search?q=earlier+report")],
      ] as [number, () => unknown][])();
    }
  }

  leave(): void {
    this.tab.abort();
  }

  private async startChat(): Promise<void> {
    const visibility = this.random.chance(0.3) ? "team" : "private";
    const chat = await this.ask<Session>("/sessions", {
      body: { visibility, approvals: "automatic" },
    });
    if (!chat) return;
    this.diary.acknowledged.set(chat.id, []);
    if (visibility === "team") this.diary.teamChatIds.push(chat.id);
    this.open(chat.id);
  }

  /** As a page does: with the browser's own reader, which connects again when a stream breaks. */
  private open(chatId: string): void {
    this.leave();
    this.tab = new AbortController();
    this.chatId = chatId;
    for (const path of [`/api/sessions/${chatId}/events`, "/api/events"]) {
      const listener = {
        onEvent: ({ type }: { type: string }): void => {
          if (type === "snapshot") this.diary.connections++;
        },
        onDrop: (): void => {},
        onEnd: (ending: string): void => void this.diary.errors.push(`${path}: ${ending}`),
      };
      const stream = httpStream(this.url + path, { cookie: this.account.cookie });
      void followEvents(stream, listener, this.tab.signal);
    }
  }

  private async write(wish = this.random.weighted(WISHES)): Promise<void> {
    if (this.diary.acknowledged.get(this.chatId)!.length >= MESSAGES_PER_CHAT) {
      await this.startChat();
    }
    const number = ++this.diary.messages;
    const text = `Message #${number}. Please ${wish}`;
    const body = { text, id: `message-${number}`, mode: this.random.pick(["steer", "queue"]) };
    if (await this.ask(`/sessions/${this.chatId}/messages`, { body })) {
      this.diary.acknowledged.get(this.chatId)!.push(text);
    }
  }

  /** Stops the turn, the whole tree or one child, at some point of the work. */
  private async writeAndStop(): Promise<void> {
    await this.write(this.random.pick(["delegate", "nest"] as const));
    await sleep(this.random.int(0, 3_000));
    const listed = await this.ask<{ children: Child[] }>(`/sessions/${this.chatId}/children`);
    const id = this.random.pick([this.chatId, this.chatId, listed?.children.at(-1)?.id]);
    const scope = this.random.pick(["turn", "tree"]);
    await this.ask(`/sessions/${id ?? this.chatId}/stop`, { body: { scope } });
    this.diary.stops++;
  }

  /** Asks again for as long as the server is down, as someone who had no answer would. */
  private async ask<Answer>(path: string, init?: ApiInit): Promise<Answer | undefined> {
    for (;;) {
      try {
        const response = await this.account.api(`/api${path}`, init);
        if (response.ok) return (await response.json()) as Answer;
        this.diary.errors.push(`${path}: ${response.status} ${await response.text()}`);
        return undefined;
      } catch {
        await sleep(1_000);
      }
    }
  }
}
