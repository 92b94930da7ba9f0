import { useState } from "react";

/** How far from the end a reader still counts as being at the bottom. */
const BOTTOM_SLACK_PX = 32;

/** Keeps a transcript at its end while the reader is there, and keeps their place otherwise. */
export class Scroller {
  #frame: HTMLElement | null = null;
  #following = true;
  #lastTop = 0;
  #fromBottom = 0;
  #listeners = new Set<() => void>();

  /** The ref of the scrolling element, whose only child holds the content. */
  readonly attach = (frame: HTMLElement): (() => void) => {
    this.#frame = frame;
    const resizes = new ResizeObserver(() => {
      // The reader may have scrolled in this very frame, with the event still to come.
      this.#onScroll();
      if (this.#following) this.#scrollTo(frame.scrollHeight);
    });
    for (const element of [frame, ...frame.children]) resizes.observe(element);
    frame.addEventListener("scroll", this.#onScroll, { passive: true });
    frame.addEventListener("click", this.#onClick);
    return () => {
      resizes.disconnect();
      frame.removeEventListener("scroll", this.#onScroll);
      frame.removeEventListener("click", this.#onClick);
      this.#frame = null;
    };
  };

  readonly isFollowing = (): boolean => this.#following;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  readonly follow = (): void => {
    this.#setFollowing(true);
    this.#scrollTo(this.#frame?.scrollHeight ?? 0);
  };

  /** Call when rows were added at the top, before they are painted. */
  keepPlace(): void {
    if (this.#frame && !this.#following)
      this.#scrollTo(this.#frame.scrollHeight - this.#fromBottom);
  }

  readonly #onScroll = (): void => {
    if (!this.#frame) return;
    const { scrollTop, scrollHeight, clientHeight } = this.#frame;
    // Growing content also leaves the view short of the end. Only moving up is the reader's doing.
    const gap = scrollHeight - scrollTop - clientHeight;
    if (scrollTop < this.#lastTop && gap > 1) this.#setFollowing(false);
    else if (gap <= (scrollTop > this.#lastTop ? BOTTOM_SLACK_PX : 1)) this.#setFollowing(true);
    this.#remember(this.#frame);
  };

  /** Whoever opens a fold wants to read it from its start. */
  readonly #onClick = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('[aria-expanded="false"]'))
      this.#setFollowing(false);
  };

  #scrollTo(top: number): void {
    if (!this.#frame) return;
    this.#frame.scrollTop = top;
    this.#remember(this.#frame);
  }

  #remember({ scrollTop, scrollHeight }: HTMLElement): void {
    this.#lastTop = scrollTop;
    this.#fromBottom = scrollHeight - scrollTop;
  }

  #setFollowing(following: boolean): void {
    if (following === this.#following) return;
    this.#following = following;
    for (const listener of this.#listeners) listener();
  }
}

export function useScroller(): Scroller {
  return useState(() => new Scroller())[0];
}
