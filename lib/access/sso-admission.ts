import { and, eq, inArray } from "drizzle-orm";
import { emailAddress } from "@/lib/domain/accounts";
import type { SsoRefusal } from "@/lib/domain/single-sign-on";
import { MAX_NAME_CHARS } from "@/lib/domain/team";
import { asTitle } from "@/lib/domain/text";
import { barred, identities, users } from "@/lib/store/schema/accounts";
import type { Invites } from "./invites";
import type { Claims, OidcSettings } from "./oidc-client";
import { barredName } from "./people";
import type { Identity, Roster, SignedIn, User } from "./roster";

interface Parts {
  oidc: OidcSettings;
  roster: Roster;
  invites: Invites;
}

/** Decides who someone is, and whether they get in, once the provider has vouched for them. */
export function admitByClaims(
  { oidc, roster, invites }: Parts,
  claims: Claims,
  invite: string | undefined,
  headers: Headers,
): Promise<SignedIn | SsoRefusal> {
  const identity = { providerId: oidc.issuer, accountId: claims.subject };
  return roster.inTurn(async () => {
    const known = await holderOf(roster, identity);
    if (known) return roster.signIn(known);

    const email = emailAddress.safeParse(claims.email).data;
    if (!email) return "no-email";
    const existing = await roster.find(eq(users.email, email));
    if (existing)
      return claims.emailVerified ? link(roster, existing, identity, headers) : "unverified";

    const [mailbox, domain] = email.split("@") as [string, string];
    const given =
      typeof claims.name === "string" && /[^\s\p{Cc}]/u.test(claims.name) ? claims.name : mailbox;
    const newcomer = { name: asTitle(given, MAX_NAME_CHARS), email, identity };
    if (invite) {
      const isOpen = await roster.tokenGuesses.atToken(headers, () => invites.find(invite));
      return isOpen ? invites.redeem(invite, newcomer) : "dead-invite";
    }
    const wasRemoved = await roster.database.$count(
      barred,
      inArray(barred.name, [email, barredName(identity)]),
    );
    if (!claims.emailVerified || !oidc.domains.includes(domain) || wasRemoved) return "not-invited";
    return roster.admit({ ...newcomer, role: "member", by: "single sign-on" });
  });
}

/**
 * Nobody checks the email that an invited person types. If a matching email were enough, they could
 * type a colleague's, and keep a password to the account that the colleague then works in.
 */
async function link(
  roster: Roster,
  user: User,
  identity: Identity,
  headers: Headers,
): Promise<SignedIn | SsoRefusal> {
  if (await roster.identityOf(user.id, identity.providerId)) return "other-identity";
  const signIn = await roster.auth.api.getSession({ headers });
  if (signIn?.user.id !== user.id) return "needs-password";
  await roster.store(
    roster.addIdentity(user.id, identity),
    roster.audit.entry(user, { action: "person.linked", target: user.email }),
  );
  return roster.signIn(user);
}

async function holderOf(
  { database }: Roster,
  { providerId, accountId }: Identity,
): Promise<User | undefined> {
  const [found] = await database
    .select({ user: users })
    .from(identities)
    .innerJoin(users, eq(users.id, identities.userId))
    .where(and(eq(identities.providerId, providerId), eq(identities.accountId, accountId)));
  return found?.user;
}
