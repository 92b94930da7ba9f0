import { parseCookies } from "better-auth/cookies";
import { symmetricDecrypt, symmetricEncrypt } from "better-auth/crypto";
import { isJsonObject } from "@/lib/domain/json";
import { isProblem, messageOf } from "@/lib/domain/problem";
import { SSO_PATH, ssoHref, type SsoRefusal } from "@/lib/domain/single-sign-on";
import type { Invites } from "./invites";
import { OidcClient, type Challenge, type OidcSettings } from "./oidc-client";
import type { Roster } from "./roster";
import { admitByClaims } from "./sso-admission";
import { randomToken } from "./tokens";

const COOKIE = "skein.oidc";
const TRIP_SECONDS = 600;

export interface Errand {
  /** A path on this site, to end at. */
  next: string;
  /** The token of the invitation that brought them. */
  invite: string | undefined;
}

/** Kept in an encrypted cookie, so that an anonymous visitor causes no database write. */
interface Trip extends Errand, Challenge {
  expiresAt: number;
}

/** The OIDC sign-in flow. Both its start and its callback respond with a redirect. */
export class SingleSignOn {
  readonly name: string;
  private readonly client: OidcClient;
  private readonly cookieKey: string;

  constructor(
    private readonly oidc: OidcSettings,
    private readonly roster: Roster,
    private readonly invites: Invites,
  ) {
    const { url, secret } = roster.settings;
    this.name = oidc.name;
    this.client = new OidcClient(oidc, `${url}${SSO_PATH}/callback`, roster.auth, roster.clock);
    this.cookieKey = `${COOKIE} ${secret}`;
  }

  async start(errand: Errand): Promise<Response> {
    const trip: Trip = {
      ...errand,
      state: randomToken(),
      nonce: randomToken(),
      codeVerifier: randomToken(),
      expiresAt: this.roster.clock.now() + TRIP_SECONDS * 1000,
    };
    const address = await this.client
      .addressFor(trip)
      .catch((error: unknown) => this.report(error));
    if (!address) return this.refuse("unavailable", errand.next);
    return this.redirect(
      address,
      await symmetricEncrypt({ key: this.cookieKey, data: JSON.stringify(trip) }),
    );
  }

  async finish({ url, headers }: Request): Promise<Response> {
    const answer = new URL(url).searchParams;
    const trip = await this.tripIn(headers);
    if (trip?.state !== answer.get("state")) return this.refuse("stale", "/");
    const code = answer.get("code");
    if (!code) return this.refuse("denied", trip.next);
    try {
      const claims = await this.roster.tokenGuesses.atToken(headers, () =>
        this.client.claimsFor(code, trip).catch((error: unknown) => this.report(error)),
      );
      if (!claims) return this.refuse("unavailable", trip.next);
      const { oidc, roster, invites } = this;
      const outcome = await admitByClaims({ oidc, roster, invites }, claims, trip.invite, headers);
      if (typeof outcome !== "string") return this.redirect(trip.next, "", outcome.headers);
      // Once they have given the password, a second single sign-on links the accounts.
      return this.refuse(
        outcome,
        outcome === "needs-password" ? ssoHref({ next: trip.next }) : trip.next,
      );
    } catch (error) {
      if (isProblem(error) && error.status === 429) return this.refuse("limited", trip.next);
      throw error;
    }
  }

  private async tripIn(headers: Headers): Promise<Trip | null> {
    const data = parseCookies(headers.get("cookie") ?? "").get(COOKIE) ?? "";
    const trip = await symmetricDecrypt({ key: this.cookieKey, data }).then(
      (text) => JSON.parse(text) as Trip,
      () => null,
    );
    return trip && trip.expiresAt > this.roster.clock.now() ? trip : null;
  }

  /** Of a provider's JSON error only the code is logged, because the rest may hold a secret. */
  private report(error: unknown): undefined {
    const cause =
      isJsonObject(error) && !(error instanceof Error)
        ? JSON.stringify(error.error ?? error.status)
        : messageOf(error);
    this.roster.settings.log("oidc.failed", { cause });
  }

  private refuse(refused: SsoRefusal, next: string): Response {
    return this.redirect(`/sign-in?${new URLSearchParams({ refused, next })}`, "");
  }

  /** An empty `sealedFlow` clears the cookie. */
  private redirect(location: string, sealedTrip: string, headers = new Headers()): Response {
    const secure = this.roster.settings.url.startsWith("https:") ? "; Secure" : "";
    const scope = `Path=${SSO_PATH}; Max-Age=${sealedTrip ? TRIP_SECONDS : 0}`;
    headers.append(
      "set-cookie",
      `${COOKIE}=${sealedTrip}; ${scope}; HttpOnly; SameSite=Lax${secure}`,
    );
    headers.set("location", location);
    return new Response(null, { status: 303, headers });
  }
}
