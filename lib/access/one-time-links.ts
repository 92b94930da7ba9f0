import { and, eq, gt, type SQL } from "drizzle-orm";
import type { Principal } from "@/lib/domain/principal";
import type { OneTimeLink } from "@/lib/domain/team";
import type { invites, resetLinks } from "@/lib/store/schema/accounts";
import type { Roster } from "./roster";
import { hashOf, randomToken } from "./tokens";

type LinkTable = typeof invites | typeof resetLinks;

/** Makes a link to `/<page>/<token>`, and the row to store for it. */
export function newLink(
  { clock, settings }: Roster,
  creator: Principal,
  page: "invite" | "reset",
  hours: number,
): { link: OneTimeLink; row: Omit<typeof invites.$inferSelect, "role"> } {
  const id = settings.newId();
  const token = randomToken();
  const createdAt = clock.now();
  const expiresAt = createdAt + hours * 3_600_000;
  return {
    link: { id, url: `${settings.url}/${page}/${token}`, token, expiresAt },
    row: { id, tokenHash: hashOf(token), creatorId: creator.id, createdAt, expiresAt },
  };
}

export function opensWith(table: LinkTable, token: string, now: number): SQL | undefined {
  return and(eq(table.tokenHash, hashOf(token)), gt(table.expiresAt, now));
}
