import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Clock } from "@/lib/domain/clock";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/domain/problem";
import { previewIn, sharePath } from "@/lib/domain/share-paths";
import {
  DEAD_LINK,
  type Lapse,
  type Link,
  type LinkTerms,
  type Reader,
  type Share,
} from "@/lib/domain/shares";
import type { Database } from "@/lib/store/connection";
import { readPerson } from "@/lib/store/people";
import { readChatOf } from "@/lib/store/queries";
import type { ShareRow } from "@/lib/store/schema/shares";
import { readShare, readSharingSettings } from "@/lib/store/shares";
import type { Accounts } from "./accounts";
import { may } from "./policy";
import { bearerTokenIn, matcherOf } from "./tokens";

const SIGNATURE_BYTES = 16;
const TOKEN = /^share_([a-z\d]+)_[a-f\d]+$/i;

interface LinksParts {
  database: Database;
  accounts: Accounts;
  secret: string;
  url: string;
  clock: Clock;
}

/** Issues and checks the tokens of share links. Every request is checked against the database. */
export class Links {
  constructor(private readonly parts: LinksParts) {}

  /** Identifies a request by its share token, or else through `Accounts`. A dead link is 401. */
  async identify(headers: Headers): Promise<Reader | null> {
    const { accounts } = this.parts;
    const token = bearerTokenIn(headers) ?? "";
    if (!TOKEN.test(token) && !previewIn(token)) return accounts.identify(headers);
    const cookie = headers.get("cookie");
    const link = await this.open(token, () =>
      accounts.identify(new Headers(cookie ? { cookie } : {})),
    );
    if (!link) throw new Problem(401, DEAD_LINK);
    return link;
  }

  /** Null if the link does not work. Throws 401 if it is for the team and nobody is signed in. */
  async open(token: string, visitor: () => Promise<Principal | null>): Promise<Link | null> {
    const preview = previewIn(token);
    if (preview) {
      if (!(await this.mayShare(await visitor(), preview.sessionId))) return null;
      return {
        kind: "link",
        id: token,
        audience: "team",
        frozenAt: null,
        expiresAt: null,
        ...preview,
      };
    }
    const id = TOKEN.exec(token)?.[1];
    if (id === undefined || !matcherOf([this.tokenOf(id)])(token)) return null;
    const share = await readShare(this.parts.database, id);
    if (!share || (await this.lapseOf(share))) return null;
    if (share.audience === "team" && !(await visitor())) {
      throw new Problem(401, "This link is for the team. Sign in to open it.");
    }
    return { kind: "link", ...termsOf(share) };
  }

  async describe(share: ShareRow & { title: string }): Promise<Share> {
    const token = this.tokenOf(share.id);
    return {
      ...termsOf(share),
      url: this.parts.url + sharePath(token),
      token,
      title: share.title,
      live: share.frozenAt === null,
      createdAt: share.createdAt,
      lapse: await this.lapseOf(share),
    };
  }

  private async lapseOf(share: ShareRow): Promise<Lapse | null> {
    const { database, clock } = this.parts;
    const { expiresAt, audience, creatorId, sessionId } = share;
    if (expiresAt !== null && expiresAt <= clock.now()) return "expired";
    if (audience === "public" && !(await readSharingSettings(database)).publicLinks) {
      return "public-links-off";
    }
    const creator = creatorId === OPERATOR.id ? OPERATOR : await readPerson(database, creatorId);
    return (await this.mayShare(creator, sessionId)) ? null : "creator-lost-right";
  }

  private async mayShare(principal: Principal | null, sessionId: string): Promise<boolean> {
    if (!principal) return false;
    const chat = await readChatOf(this.parts.database, sessionId);
    return chat !== undefined && may(principal, { action: "own", chat });
  }

  /** Derived, so that an owner can copy a link again while the database alone opens none. */
  private tokenOf(id: string): string {
    const signature = hmac(sha256, utf8ToBytes(this.parts.secret), utf8ToBytes(`share link ${id}`));
    return `share_${id}_${bytesToHex(signature.slice(0, SIGNATURE_BYTES))}`;
  }
}

function termsOf(share: ShareRow): LinkTerms {
  const { id, sessionId, audience, detail, childTranscripts, frozenAt, expiresAt } = share;
  const files = share.files.map(({ path }) => path);
  return { id, sessionId, audience, detail, childTranscripts, frozenAt, expiresAt, files };
}
