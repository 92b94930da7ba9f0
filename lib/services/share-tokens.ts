import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { may } from "@/lib/access/policy";
import type { Accounts } from "@/lib/accounts/accounts";
import { bearerTokenIn, constantTimeMatcher } from "@/lib/accounts/tokens";
import type { Database } from "@/lib/db/connection";
import type { ShareRow } from "@/lib/db/schema/shares";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { parsePreviewToken, sharePath } from "@/lib/domain/share-paths";
import {
  DEAD_LINK_MESSAGE,
  type LinkLapseReason,
  type LinkHolder,
  type LinkTerms,
  type Reader,
  type Share,
} from "@/lib/domain/shares";
import { readPerson } from "@/lib/store/people";
import { readChatOf } from "@/lib/store/queries";
import { readShare } from "@/lib/store/shares";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";
import type { Sharing } from "./sharing";

const SIGNATURE_BYTES = 16;
const TOKEN = /^share_([a-z\d]+)_[a-f\d]+$/i;

interface ShareTokensDeps {
  database: Database;
  accounts: Accounts;
  sharing: Sharing;
  secret: string;
  url: string;
  clock: Clock;
}

/** Issues and checks the tokens of share links. Every request is checked against the database. */
export class ShareTokens {
  constructor(private readonly deps: ShareTokensDeps) {}

  /** Identifies a request by its share token, or else through `Accounts`. A dead link is 401. */
  async identify(headers: Headers): Promise<Reader | null> {
    const { accounts } = this.deps;
    const token = bearerTokenIn(headers) ?? "";
    if (!TOKEN.test(token) && !parsePreviewToken(token)) return accounts.identify(headers);
    const cookie = headers.get("cookie");
    const link = await this.open(token, () =>
      accounts.identify(new Headers(cookie ? { cookie } : {})),
    );
    if (!link) throw new Problem(401, DEAD_LINK_MESSAGE);
    return link;
  }

  /** Null if the link does not work. Throws 401 if it is for the team and nobody is signed in. */
  async open(token: string, visitor: () => Promise<Principal | null>): Promise<LinkHolder | null> {
    const preview = parsePreviewToken(token);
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
    if (id === undefined || !constantTimeMatcher([this.tokenOf(id)])(token)) return null;
    const share = await readShare(this.deps.database, id);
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
      url: this.deps.url + sharePath(token),
      token,
      title: share.title,
      live: share.frozenAt === null,
      createdAt: share.createdAt,
      lapse: await this.lapseOf(share),
    };
  }

  private async lapseOf(share: ShareRow): Promise<LinkLapseReason | null> {
    const { database, sharing, clock } = this.deps;
    const { expiresAt, audience, creatorId, sessionId } = share;
    if (expiresAt !== null && expiresAt <= clock.now()) return "expired";
    if (audience === "public" && !(await sharing.allowsPublicLinks())) {
      return "public-links-off";
    }
    const creator = creatorId === OPERATOR.id ? OPERATOR : await readPerson(database, creatorId);
    return (await this.mayShare(creator, sessionId)) ? null : "creator-lost-right";
  }

  private async mayShare(principal: Principal | null, sessionId: string): Promise<boolean> {
    if (!principal) return false;
    const chat = await readChatOf(this.deps.database, sessionId);
    return chat !== undefined && may(principal, { action: "own", chat });
  }

  /** Derived, so that an owner can copy a link again while the database alone opens none. */
  private tokenOf(id: string): string {
    const signature = hmac(sha256, utf8ToBytes(this.deps.secret), utf8ToBytes(`share link ${id}`));
    return `share_${id}_${bytesToHex(signature.slice(0, SIGNATURE_BYTES))}`;
  }
}

function termsOf(share: ShareRow): LinkTerms {
  const { id, sessionId, audience, detail, childTranscripts, comments, frozenAt, expiresAt } =
    share;
  const files = share.files.map(({ path }) => path);
  return {
    id,
    sessionId,
    audience,
    detail,
    childTranscripts,
    comments,
    frozenAt,
    expiresAt,
    files,
  };
}
