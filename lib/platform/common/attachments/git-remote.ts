import { unescape } from "node:querystring";
import { MAX_FOLDER_BYTES } from "@/lib/domain/attachments";
import { baseName } from "@/lib/domain/files";
import type { HttpClient } from "@/lib/net/http-client";
import type { OutgoingRequest } from "@/lib/net/send";
import { Problem } from "@/lib/util/problem";

export const CLONE_TIMEOUT_MS = 120_000;
const DISCOVERY = /\/info\/refs$/;

/** One request of git's protocol. `path` follows the repository's address. */
export type GitExchange = (
  path: string,
  outgoing: Omit<OutgoingRequest, "signal">,
) => Promise<{ type: string; body: Uint8Array }>;

/** A repository at an address that a member gave. Its credentials go nowhere but to its host. */
export class GitRemote {
  readonly name: string;
  /** The branch or tag after a `#`, or nothing. */
  readonly ref: string;
  /** The first failure, which does not survive its way through the git library. */
  failure: unknown;
  private base: URL;
  private authorization: string | undefined;

  constructor(
    address: string,
    private readonly client: HttpClient,
  ) {
    const url = URL.parse(address.trim());
    if (url?.protocol !== "https:") {
      throw new Problem(400, "A git address must begin with https://.");
    }
    this.base = new URL(url.origin + url.pathname.replace(/\/+$/, ""));
    this.name = unescape(baseName(this.base.pathname)).replace(/\.git$/, "") || url.hostname;
    this.ref = unescape(url.hash.slice(1));
    if (url.username || url.password) {
      const credentials = unescape(`${url.username}:${url.password}`);
      this.authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
    }
    client.check(this.base);
  }

  exchangeUntil(signal: AbortSignal): GitExchange {
    return (path, outgoing) =>
      this.exchange(path, { ...outgoing, signal }).catch((error: unknown) => {
        throw (this.failure ??= error);
      });
  }

  private async exchange(path: string, outgoing: OutgoingRequest): ReturnType<GitExchange> {
    const { base, authorization } = this;
    const answer = await this.client.fetch(new URL(base.href.replace(/\/$/, "") + path), {
      ...outgoing,
      headers: { ...outgoing.headers, ...(authorization && { authorization }) },
      maxBytes: MAX_FOLDER_BYTES,
      timeoutMs: CLONE_TIMEOUT_MS,
      shouldFollow: (to) => to.protocol === "https:",
    });
    if (answer.movedTo) throw new Problem(422, `${base.host} redirected away from HTTPS.`);
    if ([401, 403, 404].includes(answer.status)) {
      const way = "For a private one, write https://user:token@host/path.";
      throw new Problem(422, `${base.host} has no such repository, or refused access. ${way}`);
    }
    if (answer.status !== 200) {
      throw new Problem(422, `${base.host} answered with status ${answer.status}.`);
    }
    // As in git, the rest of a clone goes to where its first request was sent on to.
    if (DISCOVERY.test(answer.url.pathname)) {
      this.base = new URL(answer.url.origin + answer.url.pathname.replace(DISCOVERY, ""));
      if (this.base.origin !== base.origin) this.authorization = undefined;
    }
    return { type: answer.headers.get("content-type") ?? "", body: answer.body };
  }
}
