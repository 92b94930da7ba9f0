import { and, eq, gt, type SQL } from "drizzle-orm";
import type { BatchQuery, Database } from "@/lib/db/connection";
import { invites, resetLinks } from "@/lib/db/schema/accounts";
import type { Principal } from "@/lib/domain/principal";
import type { OneTimeLink } from "@/lib/domain/team";
import type { AccountStore } from "./account-store";
import { hashToken, randomToken } from "./tokens";

type LinkTable = typeof invites | typeof resetLinks;

/** Makes a link to `/<page>/<token>`, and the row to store for it. */
export function newOneTimeLink(
  { clock, settings }: AccountStore,
  creator: Principal,
  page: "invite" | "reset",
  hours: number,
): { link: OneTimeLink; row: Omit<typeof resetLinks.$inferSelect, "userId"> } {
  const id = settings.newId();
  const token = randomToken();
  const createdAt = clock.now();
  const expiresAt = createdAt + hours * 3_600_000;
  return {
    link: { id, url: `${settings.url}/${page}/${token}`, token, expiresAt },
    row: { id, tokenHash: hashToken(token), creatorId: creator.id, createdAt, expiresAt },
  };
}

export function revokeLinksMadeBy(database: Database, creatorId: string): BatchQuery[] {
  return [invites, resetLinks].map((table) =>
    database.delete(table).where(eq(table.creatorId, creatorId)),
  );
}

export function matchesUnexpiredToken(
  table: LinkTable,
  token: string,
  now: number,
): SQL | undefined {
  return and(eq(table.tokenHash, hashToken(token)), gt(table.expiresAt, now));
}
