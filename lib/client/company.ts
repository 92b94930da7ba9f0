import { TYPING_MS } from "@/lib/domain/chats";
import type { LiveEvent } from "@/lib/domain/events";
import type { Named } from "@/lib/domain/mentions";
import { Observed } from "./observed";

/** Who has a session open, and which of them are typing. */
export class Company extends Observed<{ present: Named[]; typing: Named[] }> {
  #lapses = new Map<string, ReturnType<typeof setTimeout>>();

  constructor() {
    super({ present: [], typing: [] });
  }

  receive(event: LiveEvent): void {
    if (event.type === "snapshot") this.#seat([]);
    if (event.type === "presence") this.#seat(event.people);
    if (event.type === "typing") this.#startTyping(event.person);
    if (event.type !== "update" || this.#lapses.size === 0) return;
    for (const { author } of [...(event.messages ?? []), ...(event.pendingAdded ?? [])]) {
      if (author.kind === "person") this.#stopTyping(author.id);
    }
  }

  #seat(present: Named[]): void {
    this.set({ present });
    for (const id of this.#lapses.keys()) {
      if (!present.some((person) => person.id === id)) this.#stopTyping(id);
    }
  }

  #startTyping(person: Named): void {
    if (this.#lapses.has(person.id)) clearTimeout(this.#lapses.get(person.id));
    else this.set({ typing: [...this.get().typing, person] });
    const lapse = setTimeout(() => this.#stopTyping(person.id), TYPING_MS);
    this.#lapses.set(person.id, lapse);
  }

  #stopTyping(personId: string): void {
    clearTimeout(this.#lapses.get(personId));
    if (!this.#lapses.delete(personId)) return;
    this.set({ typing: this.get().typing.filter(({ id }) => id !== personId) });
  }
}
