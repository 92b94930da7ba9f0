import { eq } from "drizzle-orm";
import { users } from "@/lib/db/schema/accounts";
import type { SetupRequest } from "@/lib/domain/accounts";
import { OPERATOR, type Principal } from "@/lib/domain/principal";
import { Problem } from "@/lib/util/problem";
import { personOf, AccountStore, type AccountStoreSettings, type SignedIn } from "./account-store";
import { ApiKeys } from "./api-keys";
import { Invites } from "./invites";
import type { OidcSettings } from "./oidc-client";
import { passwordIdentity, Passwords } from "./passwords";
import { People } from "./people";
import { SingleSignOn } from "./single-sign-on";
import { bearerTokenIn, constantTimeMatcher } from "./tokens";

export interface AccountSettings extends AccountStoreSettings {
  /** Bearer keys that have every right. */
  operatorKeys: string[];
  /** The token in the set-up link. It stops working once an admin exists. */
  setupToken: string;
  oidc: OidcSettings | null;
  /** Awaited after someone has been removed, before that is reported as done. */
  onRemoved: () => Promise<void>;
}

/** Identifies who made a request, and holds every way to create an account or sign in. */
export class Accounts {
  readonly people: People;
  readonly invites: Invites;
  readonly passwords: Passwords;
  readonly keys: ApiKeys;
  /** Null unless the operator has set a provider. */
  readonly sso: SingleSignOn | null;
  private readonly roster: AccountStore;
  private readonly isOperatorKey: (key: string) => boolean;
  private readonly isSetupToken: (token: string) => boolean;

  constructor(settings: AccountSettings) {
    this.roster = new AccountStore(settings);
    this.people = new People(this.roster, settings.onRemoved);
    this.invites = new Invites(this.roster);
    this.passwords = new Passwords(this.roster);
    this.keys = new ApiKeys(this.roster);
    this.sso = settings.oidc && new SingleSignOn(settings.oidc, this.roster, this.invites);
    this.isOperatorKey = constantTimeMatcher(settings.operatorKeys);
    this.isSetupToken = constantTimeMatcher([settings.setupToken]);
  }

  /** A request with a wrong key is anonymous, even if it also has a valid cookie. */
  async identify(headers: Headers): Promise<Principal | null> {
    const key = bearerTokenIn(headers);
    if (key !== null) return this.isOperatorKey(key) ? OPERATOR : this.keys.ownerOf(key);
    if (!headers.has("cookie")) return null;
    const signIn = await this.roster.auth.api.getSession({ headers });
    return signIn && personOf(signIn.user);
  }

  /** True until there is an admin. The operator's key may have invited others before that. */
  async needsSetup(): Promise<boolean> {
    return !(await this.roster.find(eq(users.role, "admin")));
  }

  async isEmpty(): Promise<boolean> {
    return !(await this.roster.find());
  }

  setUp({ token, name, email, password }: SetupRequest): Promise<SignedIn> {
    return this.roster.withLock(async () => {
      if (!(await this.needsSetup())) {
        throw new Problem(403, "This server is already set up. Sign in instead.");
      }
      if (!this.isSetupToken(token)) {
        throw new Problem(
          403,
          "This set-up link is not valid. Use the one the server last printed.",
        );
      }
      const identity = await passwordIdentity(password);
      return this.roster.createUser({
        name,
        email,
        identity,
        role: "admin",
        by: "the set-up link",
      });
    });
  }

  /** Returns the headers that clear the cookie. */
  async signOut(headers: Headers): Promise<Headers> {
    const { auth, settings } = this.roster;
    const answer = await auth.api.signOut({ headers, returnHeaders: true });
    // better-auth reports success even when the database refuses to forget the sign-in.
    if (await auth.api.getSession({ headers })) {
      throw new Problem(503, "The sign-out could not be stored. Try again.");
    }
    await settings.onRightsLost();
    return answer.headers;
  }
}
