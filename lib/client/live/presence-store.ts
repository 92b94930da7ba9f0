import { TYPING_MS } from "@/lib/domain/chats";
import type { LiveEvent } from "@/lib/domain/events";
import type { NamedPerson } from "@/lib/domain/mentions";
import { ExternalStore } from "../state/external-store";

/** Who has a session open, and which of them are typing. */
export class PresenceStore extends ExternalStore<{
  present: NamedPerson[];
  typing: NamedPerson[];
}> {
  #typingTimers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor() {
    super({ present: [], typing: [] });
  }

  receive(event: LiveEvent): void {
    if (event.type === "snapshot") this.#setPresent([]);
    if (event.type === "presence") this.#setPresent(event.people);
    if (event.type === "typing") this.#startTyping(event.person);
    if (event.type !== "update" || this.#typingTimers.size === 0) return;
    for (const { author } of [...(event.messages ?? []), ...(event.pendingAdded ?? [])]) {
      if (author.kind === "person") this.#stopTyping(author.id);
    }
  }

  #setPresent(present: NamedPerson[]): void {
    this.set({ present });
    for (const id of this.#typingTimers.keys()) {
      if (!present.some((person) => person.id === id)) this.#stopTyping(id);
    }
  }

  #startTyping(person: NamedPerson): void {
    if (this.#typingTimers.has(person.id)) clearTimeout(this.#typingTimers.get(person.id));
    else this.set({ typing: [...this.get().typing, person] });
    const timer = setTimeout(() => this.#stopTyping(person.id), TYPING_MS);
    this.#typingTimers.set(person.id, timer);
  }

  #stopTyping(personId: string): void {
    clearTimeout(this.#typingTimers.get(personId));
    if (!this.#typingTimers.delete(personId)) return;
    this.set({ typing: this.get().typing.filter(({ id }) => id !== personId) });
  }
}
