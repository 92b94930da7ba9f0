/** A queue with one reader. */
export class Mailbox<Item> {
  private readonly items: Item[] = [];
  private wake: (() => void) | undefined;

  put(item: Item): void {
    this.items.push(item);
    this.wake?.();
  }

  /** Waits until there is at least one, and takes up to `most`. */
  async take(most = Infinity): Promise<Item[]> {
    while (this.items.length === 0) await new Promise<void>((resolve) => (this.wake = resolve));
    return this.items.splice(0, most);
  }
}
