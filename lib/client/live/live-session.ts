import { type StreamEndReason, followEndpoint } from "@/lib/api-client/follow-events";
import type { LiveEvent, SnapshotEvent } from "@/lib/domain/events";
import { MAX_PAGE_SIZE } from "@/lib/domain/limits";
import type { MessagePage } from "@/lib/domain/message";
import type { Card, Session } from "@/lib/domain/session";
import { sharePath } from "@/lib/domain/share-paths";
import type { LinkHolder } from "@/lib/domain/shares";
import type { StepAddress } from "@/lib/domain/step-address";
import { callerHeaders, request } from "../api/http";
import { noteOutageEnded } from "../api/outages";
import { checkSignIn } from "../api/sign-in";
import { sessionHref } from "../browser/hrefs";
import { ExternalStore } from "../state/external-store";
import { reachesBackTo } from "./excerpt";
import { PresenceStore } from "./presence-store";
import {
  initialSessionState,
  reduceSession,
  type SessionChange,
  type SessionState,
} from "./session-state";

type ConnectionStatus = "connecting" | "live" | "reconnecting" | StreamEndReason;

export interface LiveState extends SessionState {
  connection: ConnectionStatus;
  /** The server's time. It stands still while the connection is not live. */
  now: number;
}

/** A session opened by a share link, and the snapshot that the server rendered its page from. */
export interface ShareVisit {
  token: string;
  link: LinkHolder;
  snapshot: SnapshotEvent;
}

const TICK_MS = 500;
const OLDER_PAGE_SIZE = 200;
/** A short history is drawn whole, so its pages are kept small enough not to hold up a scroll. */
const SHORT_HISTORY = { messages: 500, pageSize: 100 };
/** How many messages an excerpt has on either side at first, and gains at a time. */
const EXCERPT_RADIUS = 60;

/** One session, kept current by its event stream. Components subscribe to the parts they draw. */
export class LiveSession extends ExternalStore<LiveState> {
  readonly presence = new PresenceStore();
  /** Page requests in flight, keyed by their `before` cursor. */
  #olderPages = new Map<string, Promise<MessagePage>>();
  /** The server's time less `performance.now()`, which no change of the local clock moves. */
  #clockOffset = 0;

  constructor(
    session: Session,
    readonly visit?: ShareVisit,
    /** The page's own session, if this one is followed beside it and may not be connected. */
    readonly page?: LiveSession,
  ) {
    // The inspector follows a child under the visit of its parent's page.
    const isVisited = visit?.snapshot.sessionId === session.id;
    const known = isVisited
      ? reduceSession(initialSessionState(session), visit.snapshot)
      : initialSessionState(session);
    super({ ...known, connection: "connecting", now: visit?.snapshot.now ?? 0 });
  }

  /** The page of a session in this tree. A visitor stays under their link. */
  hrefOf(id: string, step: StepAddress | number | null = null): string {
    if (!this.visit) return sessionHref(id, step);
    const { token, link } = this.visit;
    return sharePath(token, id === link.sessionId ? undefined : id, step);
  }

  /** An external child has no transcript, and a link may withhold the others'. */
  canOpen({ mode }: Card): boolean {
    return mode === "local" && (this.visit?.link.childTranscripts ?? true);
  }

  /** Follows the session until the returned function is called. */
  connect(): () => void {
    const following = new AbortController();
    const ticker = setInterval(() => {
      if (this.get().connection === "live") this.set({ now: this.#serverTime() });
    }, TICK_MS);
    void followEndpoint(
      "GET /sessions/{id}/events",
      { params: { id: this.get().session.id }, headers: callerHeaders(this.visit?.token) },
      {
        onEvent: (event) => this.#receive(event),
        onDrop: () => this.set({ connection: "reconnecting" }),
        onEnd: (connection) => this.set({ connection }),
        onRefused: this.visit ? undefined : () => void checkSignIn(),
      },
      following.signal,
    );
    return () => {
      following.abort();
      clearInterval(ticker);
      if (this.get().connection === "live") this.set({ connection: "connecting" });
    };
  }

  /** Adds the page before what is shown. */
  loadOlder(): Promise<void> {
    const { messages, next } = this.get().excerpt ?? this.get();
    const isShort = messages.length < SHORT_HISTORY.messages;
    return this.#loadBefore(next, isShort ? SHORT_HISTORY.pageSize : OLDER_PAGE_SIZE);
  }

  /** Shows the message at `seq` among its neighbours, however far back it is. */
  async loadAround(seq: number): Promise<void> {
    if (reachesBackTo(this.get(), seq)) this.showNewest();
    else await this.#loadExcerpt(null, seq + EXCERPT_RADIUS, 2 * EXCERPT_RADIUS);
  }

  /** Adds the page after the excerpt. */
  async loadNewer(): Promise<void> {
    const after = this.get().excerpt?.throughSeq;
    if (after !== undefined) await this.#loadExcerpt(after, after + EXCERPT_RADIUS, EXCERPT_RADIUS);
  }

  readonly showNewest = (): void => this.set({ excerpt: null });

  unloadBefore(seq: number): void {
    this.#apply({ type: "unload", before: seq });
  }

  /** Only the first response for a cursor would be used, so concurrent calls share a request. */
  async #loadBefore(before: string | null, limit: number): Promise<void> {
    if (before === null) return;
    const page = this.#olderPages.get(before) ?? this.#readPage(before, limit);
    this.#olderPages.set(before, page);
    const loaded = await page.finally(() => this.#olderPages.delete(before));
    this.#apply({ type: "older", before, ...loaded });
  }

  async #loadExcerpt(after: number | null, throughSeq: number, limit: number): Promise<void> {
    const page = await this.#readPage(String(throughSeq + 1), limit);
    this.#apply({ type: "excerpt", after, throughSeq, ...page });
  }

  #readPage(before: string, limit: number): Promise<MessagePage> {
    return request("GET /sessions/{id}/messages", {
      params: { id: this.get().session.id },
      query: { view: "all", before, limit },
      shareToken: this.visit?.token,
    });
  }

  #receive(event: LiveEvent): void {
    this.presence.receive(event);
    if (event.type === "update") this.#apply(event);
    if (event.type !== "snapshot") return;
    if (this.get().connection === "reconnecting") noteOutageEnded();
    this.#clockOffset = event.now - performance.now();
    this.set({ ...reduceSession(this.get(), event), connection: "live", now: event.now });
    this.#reachBackToCards();
  }

  /** A fan-out's answers and receipts can fill the newest page and leave its cards just off it. */
  #reachBackToCards(): void {
    const { messages, next, subtree } = this.get();
    const firstSeq = messages[0]?.seq ?? 0;
    const reach = subtree.placements
      .map(({ afterSeq }) => firstSeq - afterSeq)
      .find((distance) => distance > 0 && distance < MAX_PAGE_SIZE);
    if (reach === undefined) return;
    // If this fails, scrolling up asks for the same messages and shows the reason.
    this.#loadBefore(next, Math.min(reach + OLDER_PAGE_SIZE, MAX_PAGE_SIZE)).catch(() => {});
  }

  #serverTime(): number {
    return performance.now() + this.#clockOffset;
  }

  #apply(change: SessionChange): void {
    this.set(reduceSession(this.get(), change));
  }
}
