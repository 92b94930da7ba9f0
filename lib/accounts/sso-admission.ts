import { and, eq, inArray } from "drizzle-orm";
import { barredIdentities, identities, users } from "@/lib/db/schema/accounts";
import { emailAddress } from "@/lib/domain/accounts";
import type { SsoRefusal } from "@/lib/domain/single-sign-on";
import { MAX_NAME_CHARS } from "@/lib/domain/team";
import { asTitle } from "@/lib/util/text";
import type { Identity, AccountStore, SignedIn, User } from "./account-store";
import type { Invites } from "./invites";
import type { OidcClaims, OidcSettings } from "./oidc-client";
import { barredIdentityKey } from "./people";

interface Deps {
  oidc: OidcSettings;
  accountStore: AccountStore;
  invites: Invites;
}

/** Decides who someone is, and whether they get in, once the provider has vouched for them. */
export function admitByClaims(
  { oidc, accountStore, invites }: Deps,
  claims: OidcClaims,
  invite: string | undefined,
  headers: Headers,
): Promise<SignedIn | SsoRefusal> {
  const identity = { providerId: oidc.issuer, accountId: claims.subject };
  return accountStore.withLock(async () => {
    const known = await findUserByIdentity(accountStore, identity);
    if (known) return accountStore.signIn(known);

    const email = emailAddress.safeParse(claims.email).data;
    if (!email) return "no-email";
    const existing = await accountStore.find(eq(users.email, email));
    if (existing)
      return claims.emailVerified
        ? linkIdentity(accountStore, existing, identity, headers)
        : "unverified";

    const [mailbox, domain] = email.split("@") as [string, string];
    const given =
      typeof claims.name === "string" && /[^\s\p{Cc}]/u.test(claims.name) ? claims.name : mailbox;
    const newUser = { name: asTitle(given, MAX_NAME_CHARS), email, identity };
    if (invite) {
      const isOpen = await accountStore.tokenGuesses.tryToken(headers, () => invites.find(invite));
      return isOpen ? invites.redeem(invite, newUser) : "dead-invite";
    }
    const wasRemoved = await accountStore.database.$count(
      barredIdentities,
      inArray(barredIdentities.name, [email, barredIdentityKey(identity)]),
    );
    if (!claims.emailVerified || !oidc.domains.includes(domain) || wasRemoved) return "not-invited";
    return accountStore.createUser({ ...newUser, role: "member", by: "single sign-on" });
  });
}

/**
 * Nobody checks the email that an invited person types. If a matching email were enough, they could
 * type a colleague's, and keep a password to the account that the colleague then works in.
 */
async function linkIdentity(
  accountStore: AccountStore,
  user: User,
  identity: Identity,
  headers: Headers,
): Promise<SignedIn | SsoRefusal> {
  if (await accountStore.identityOf(user.id, identity.providerId)) return "other-identity";
  const signIn = await accountStore.auth.api.getSession({ headers });
  if (signIn?.user.id !== user.id) return "needs-password";
  await accountStore.commit(
    accountStore.addIdentity(user.id, identity),
    accountStore.audit.insertEntry(user, { action: "person.linked", target: user.email }),
  );
  return accountStore.signIn(user);
}

async function findUserByIdentity(
  { database }: AccountStore,
  { providerId, accountId }: Identity,
): Promise<User | undefined> {
  const [found] = await database
    .select({ user: users })
    .from(identities)
    .innerJoin(users, eq(users.id, identities.userId))
    .where(and(eq(identities.providerId, providerId), eq(identities.accountId, accountId)));
  return found?.user;
}
