import { ExternalStore } from "@/lib/client/state/external-store";

/** How far from the end a reader who scrolls down counts as having reached it. */
const BOTTOM_SLACK_PX = 32;

/**
 * Keeps a transcript at its end while the reader is there, and keeps their place otherwise.
 *
 * Any upward scroll is assumed to come from the reader. Browsers also scroll by themselves, when
 * content shrinks or for scroll anchoring, so both are prevented while the end is followed.
 */
export class ScrollController extends ExternalStore<{ isFollowing: boolean }> {
  #frame: HTMLElement | null = null;
  #last = { top: 0, bottom: 0, toEnd: 0 };
  /** Set while the rows that are shown end before the conversation does. */
  #showNewest: (() => void) | null = null;

  constructor(startsAtEnd = true) {
    super({ isFollowing: startsAtEnd });
  }

  /** The ref of the scrolling element, whose only child holds the content. */
  readonly attach = (frame: HTMLElement): (() => void) => {
    const content = frame.firstElementChild as HTMLElement;
    // Holds the height until the shrinking is seen here.
    const strut = frame.appendChild(document.createElement("div"));
    Object.assign(strut.style, { position: "absolute", top: "0", width: "1px" });
    const resizes = new ResizeObserver(() => {
      // The reader may have scrolled in this very frame, with the event still to come.
      this.#onScroll();
      strut.style.height = `${content.offsetHeight}px`;
      if (this.isFollowing()) frame.scrollTop = frame.scrollHeight;
      this.#remember(frame);
    });
    this.#frame = frame;
    frame.style.overflowAnchor = "none";
    resizes.observe(frame);
    resizes.observe(content);
    frame.addEventListener("scroll", this.#onScroll, { passive: true });
    frame.addEventListener("click", this.#onClick);
    return () => {
      resizes.disconnect();
      strut.remove();
      frame.removeEventListener("scroll", this.#onScroll);
      frame.removeEventListener("click", this.#onClick);
      this.#frame = null;
    };
  };

  readonly isFollowing = (): boolean => this.get().isFollowing;

  readonly follow = (): void => {
    this.#showNewest?.();
    this.#setFollowing(true);
    this.#scrollShortOfEnd(0);
  };

  /** For when newer rows are not shown: scrolling to the bottom does not resume following. */
  suspendFollowing(showNewest: () => void): () => void {
    this.#showNewest = showNewest;
    this.#setFollowing(false);
    return () => void (this.#showNewest = null);
  }

  /** The rows that a link has led to. */
  landing(): Element[] {
    return [...(this.#frame?.querySelectorAll('[aria-current="location"]') ?? [])];
  }

  /** Brings this into view, a little below the top. */
  reveal(target: Element | Range | undefined): void {
    const frame = this.#frame;
    if (!frame || !target) return;
    this.#setFollowing(false);
    const top = target.getBoundingClientRect().top - frame.getBoundingClientRect().top;
    frame.scrollTop += top - frame.clientHeight / 4;
    this.#remember(frame);
  }

  /** Call when rows were added at the top, before they are painted. */
  preserveScrollPosition(): void {
    if (!this.isFollowing()) this.#scrollShortOfEnd(this.#last.toEnd);
  }

  readonly #onScroll = (): void => {
    if (!this.#frame) return;
    const before = this.#last;
    this.#remember(this.#frame);
    if (this.#showNewest) return;
    const { top, bottom, toEnd } = this.#last;
    // A frame that changes size moves one of its edges, and only scrolling moves both.
    const movedUp = top < before.top && bottom < before.bottom - 1;
    if (toEnd <= (top > before.top ? BOTTOM_SLACK_PX : 1)) this.#setFollowing(true);
    else if (movedUp) this.#setFollowing(false);
  };

  /** Expanding a section stops following, so that the reader is not scrolled past it. */
  readonly #onClick = ({ target }: MouseEvent): void => {
    const opensFold = target instanceof Element && target.closest('[aria-expanded="false"]');
    if (opensFold) this.#setFollowing(false);
  };

  #scrollShortOfEnd(distance: number): void {
    const frame = this.#frame;
    if (!frame) return;
    frame.scrollTop = frame.scrollHeight - frame.clientHeight - distance;
    this.#remember(frame);
  }

  #remember({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const bottom = scrollTop + clientHeight;
    this.#last = { top: scrollTop, bottom, toEnd: scrollHeight - bottom };
  }

  #setFollowing(following: boolean): void {
    if (following === this.isFollowing()) return;
    this.#frame?.style.setProperty("overflow-anchor", following ? "none" : "auto");
    this.set({ isFollowing: following });
  }
}
