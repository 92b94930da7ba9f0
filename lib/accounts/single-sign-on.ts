import { parseCookies } from "better-auth/cookies";
import { symmetricDecrypt, symmetricEncrypt } from "better-auth/crypto";
import { SSO_PATH, ssoHref, type SsoRefusal } from "@/lib/domain/single-sign-on";
import { isProblem } from "@/lib/util/problem";
import type { AccountStore } from "./account-store";
import type { Invites } from "./invites";
import {
  describeOidcFailure,
  OidcClient,
  type OidcChallenge,
  type OidcSettings,
} from "./oidc-client";
import { admitByClaims } from "./sso-admission";
import { randomToken } from "./tokens";

const COOKIE = "skein.oidc";
const FLOW_SECONDS = 600;

export interface SignInIntent {
  /** A path on this site, to end at. */
  next: string;
  /** The token of the invitation that brought them. */
  invite: string | undefined;
}

/** Kept in an encrypted cookie, so that an anonymous visitor causes no database write. */
interface FlowState extends SignInIntent, OidcChallenge {
  expiresAt: number;
}

/** The OIDC sign-in flow. Both its start and its callback respond with a redirect. */
export class SingleSignOn {
  readonly name: string;
  private readonly client: OidcClient;
  private readonly cookieKey: string;

  constructor(
    private readonly oidc: OidcSettings,
    private readonly accountStore: AccountStore,
    private readonly invites: Invites,
  ) {
    const { url, secret } = accountStore.settings;
    this.name = oidc.name;
    this.client = new OidcClient(oidc, `${url}${SSO_PATH}/callback`);
    this.cookieKey = `${COOKIE} ${secret}`;
  }

  async start(intent: SignInIntent): Promise<Response> {
    const flow: FlowState = {
      ...intent,
      state: randomToken(),
      nonce: randomToken(),
      codeVerifier: randomToken(),
      expiresAt: this.accountStore.clock.now() + FLOW_SECONDS * 1000,
    };
    const address = await this.client
      .authorizationUrl(flow)
      .catch((error: unknown) => this.report(error));
    if (!address) return this.refuse("unavailable", intent.next);
    return this.redirect(
      address,
      await symmetricEncrypt({ key: this.cookieKey, data: JSON.stringify(flow) }),
    );
  }

  async finish({ url, headers }: Request): Promise<Response> {
    const answer = new URL(url).searchParams;
    const flow = await this.readFlowState(headers);
    if (flow?.state !== answer.get("state")) return this.refuse("stale", "/");
    if (!answer.get("code")) return this.refuse("denied", flow.next);
    try {
      const claims = await this.accountStore.tokenGuesses.tryToken(headers, () =>
        this.client.exchangeCode(answer, flow).catch((error: unknown) => this.report(error)),
      );
      if (!claims) return this.refuse("unavailable", flow.next);
      const { oidc, accountStore, invites } = this;
      const outcome = await admitByClaims(
        { oidc, accountStore, invites },
        claims,
        flow.invite,
        headers,
      );
      if (typeof outcome !== "string") return this.redirect(flow.next, "", outcome.headers);
      // Once they have given the password, a second single sign-on links the accounts.
      return this.refuse(
        outcome,
        outcome === "needs-password" ? ssoHref({ next: flow.next }) : flow.next,
      );
    } catch (error) {
      if (isProblem(error) && error.status === 429) return this.refuse("limited", flow.next);
      throw error;
    }
  }

  private async readFlowState(headers: Headers): Promise<FlowState | null> {
    const data = parseCookies(headers.get("cookie") ?? "").get(COOKIE) ?? "";
    const flow = await symmetricDecrypt({ key: this.cookieKey, data }).then(
      (text) => JSON.parse(text) as FlowState,
      () => null,
    );
    return flow && flow.expiresAt > this.accountStore.clock.now() ? flow : null;
  }

  private report(error: unknown): undefined {
    this.accountStore.settings.log("oidc.failed", { cause: describeOidcFailure(error) });
  }

  private refuse(refused: SsoRefusal, next: string): Response {
    return this.redirect(`/sign-in?${new URLSearchParams({ refused, next })}`, "");
  }

  /** An empty `sealedFlow` clears the cookie. */
  private redirect(location: string, sealedFlow: string, headers = new Headers()): Response {
    const secure = this.accountStore.settings.url.startsWith("https:") ? "; Secure" : "";
    const scope = `Path=${SSO_PATH}; Max-Age=${sealedFlow ? FLOW_SECONDS : 0}`;
    headers.append(
      "set-cookie",
      `${COOKIE}=${sealedFlow}; ${scope}; HttpOnly; SameSite=Lax${secure}`,
    );
    headers.set("location", location);
    return new Response(null, { status: 303, headers });
  }
}
