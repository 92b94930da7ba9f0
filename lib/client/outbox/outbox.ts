import { nanoid } from "nanoid";
import { retryDelayMs } from "@/lib/api-client/retry-delay";
import { errorMessage, isProblem } from "@/lib/util/problem";
import {
  eraseStored,
  OUTBOX_PREFIX,
  readStored,
  storedKeys,
  writeStored,
} from "../browser/storage";
import { ExternalStore } from "../state/external-store";
import { deliver } from "./delivery";
import { awaitsWriter, type AddressedMessage, type UnsentMessage } from "./unsent-message";

/** These say nothing against the message: it is sent once the server, or its writer, is back. */
const PASSING_STATUSES = [401, 408, 502, 503, 504];
/** How long a message is left to the tab that it was written in. */
const TAKEOVER_MS = 3_000;

/**
 * One person's messages that the server has not yet stored, kept in the browser until it has.
 *
 * Tabs need no lock. Each message has a storage key of its own, any tab may send it, and a tab sends
 * only the oldest message of each session.
 */
class Outbox extends ExternalStore<{ messages: UnsentMessage[] }> {
  #prefix = "";
  readonly #underWay = new Set<string>();
  #retries = 0;
  #isWaitingToSend = false;

  /** Takes up what this person has left unsent, until the returned function is called. */
  open(personId: string): () => void {
    this.#prefix = `${OUTBOX_PREFIX}${personId}/`;
    const onStorage = ({ key }: StorageEvent): void => {
      if (!key?.startsWith(this.#prefix)) return;
      this.#load(key);
      this.#sendAfter(TAKEOVER_MS);
    };
    addEventListener("storage", onStorage);
    for (const key of storedKeys(this.#prefix)) this.#load(key);
    this.#sendOldest();
    return () => {
      removeEventListener("storage", onStorage);
      this.set({ messages: [] });
    };
  }

  /** Returns the message's id. */
  add(message: AddressedMessage): string {
    const id = nanoid();
    const order = Math.max(Date.now(), (this.get().messages.at(-1)?.order ?? 0) + 1);
    this.#store({ ...message, id, order });
    this.#sendOldest();
    return id;
  }

  retry(id: string): void {
    this.#change(id, { refusal: undefined });
    this.#sendOldest();
  }

  remove(id: string): void {
    writeStored(this.#prefix + id, "");
    this.#show(id, null);
    this.#sendOldest();
  }

  erase(): void {
    eraseStored(this.#prefix);
    this.set({ messages: [] });
  }

  /** Resolves to a message's session, if it has one, once the message is stored or refused. */
  whenAnswered(id: string): Promise<string | null> {
    let sessionId: string | null = null;
    return new Promise((resolve) => {
      const stop = this.subscribe(() => {
        const message = this.#find(id);
        sessionId = message?.sessionId ?? sessionId;
        if (message && !awaitsWriter(message)) return;
        stop();
        resolve(sessionId);
      });
    });
  }

  #sendOldest(): void {
    const queues = new Set<string>();
    for (const message of this.get().messages) {
      const queue = message.sessionId ?? message.id;
      const isDue = !queues.has(queue) && !awaitsWriter(message);
      queues.add(queue);
      if (isDue && !this.#underWay.has(message.id)) void this.#send(message);
    }
  }

  #sendAfter(ms: number): void {
    if (this.#isWaitingToSend) return;
    this.#isWaitingToSend = true;
    setTimeout(() => {
      this.#isWaitingToSend = false;
      this.#sendOldest();
    }, ms);
  }

  async #send(message: UnsentMessage): Promise<void> {
    const { id } = message;
    this.#underWay.add(id);
    try {
      const learned = await deliver(message).finally(() => this.#underWay.delete(id));
      this.#retries = 0;
      if (learned) this.#change(id, learned);
      else if (this.#find(id)) this.remove(id);
      this.#sendOldest();
    } catch (error) {
      const why = errorMessage(error);
      if (!isProblem(error) || !PASSING_STATUSES.includes(error.status)) {
        return this.#change(id, { refusal: why });
      }
      const waiting = this.#find(id);
      if (waiting) this.#show(id, { ...waiting, delay: why });
      this.#sendAfter(retryDelayMs(this.#retries++));
    }
  }

  #find(id: string): UnsentMessage | undefined {
    return this.get().messages.find((message) => message.id === id);
  }

  /** Does nothing if the message has left the outbox meanwhile, as by another tab. */
  #change(id: string, changes: Partial<UnsentMessage>): void {
    const message = this.#find(id);
    if (message) this.#store({ ...message, ...changes, delay: undefined, isOnlyInTab: undefined });
  }

  #store(message: UnsentMessage): void {
    const isOnlyInTab = !writeStored(this.#prefix + message.id, JSON.stringify(message));
    this.#show(message.id, { ...message, isOnlyInTab });
  }

  #load(key: string): void {
    const message = JSON.parse(readStored(key) ?? "null") as UnsentMessage | null;
    this.#show(key.slice(this.#prefix.length), message);
  }

  #show(id: string, message: UnsentMessage | null): void {
    const others = this.get().messages.filter((other) => other.id !== id);
    const all = message ? [...others, message] : others;
    this.set({ messages: all.toSorted((a, b) => a.order - b.order) });
  }
}

export const outbox = new Outbox({ messages: [] });
