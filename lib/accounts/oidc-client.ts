import type { AuthContext } from "better-auth";
import type { OAuthProvider } from "better-auth/oauth2";
import type { Clock } from "@/lib/util/clock";
import type { Auth } from "./auth";

const TIMEOUT_MS = 10_000;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** None for a public client. */
  clientSecret: string | undefined;
  /** What the button calls the provider. */
  name: string;
  /** A verified email at one of these joins as a member with no invitation. */
  domains: string[];
}

/** What ties the provider's answer to the browser that asked. */
export interface OidcChallenge {
  state: string;
  nonce: string;
  codeVerifier: string;
}

export interface OidcClaims {
  subject: string;
  email: unknown;
  emailVerified: boolean;
  name: unknown;
}

/** The protocol: discovery, the code flow with PKCE, and the ID token's signature and nonce. */
export class OidcClient {
  private discovered: Promise<OAuthProvider> | null = null;

  constructor(
    private readonly settings: OidcSettings,
    private readonly redirectURI: string,
    private readonly auth: Auth,
    private readonly clock: Clock,
  ) {}

  async authorizationUrl({ state, nonce, codeVerifier }: OidcChallenge): Promise<string> {
    const { redirectURI } = this;
    const provider = await this.provider();
    const request = { state, codeVerifier, idTokenNonce: nonce, redirectURI };
    return (await provider.createAuthorizationURL(request)).href;
  }

  async exchangeCode(code: string, { nonce, codeVerifier }: OidcChallenge): Promise<OidcClaims> {
    const { redirectURI } = this;
    const provider = await this.provider();
    const tokens = await this.withTimeout(
      provider.validateAuthorizationCode({ code, codeVerifier, redirectURI }),
    );
    // Without one, better-auth would take the provider's word unchecked.
    if (!tokens?.idToken) throw new Error("The provider sent no ID token.");
    const info = await this.withTimeout(
      provider.getUserInfo({ ...tokens, expectedIdTokenNonce: nonce }),
    );
    const subject = info && (await provider.accountSubject({ tokens, profile: info.data }));
    if (!subject) throw new Error("The provider's ID token did not pass its checks.");
    const { email, emailVerified, name } = info.user;
    return { subject: String(subject), email, emailVerified, name };
  }

  /** Discovery runs on first use and after a failure, so startup never waits for the provider. */
  private provider(): Promise<OAuthProvider> {
    return (this.discovered ??= this.withTimeout(this.discover()).catch((error: unknown) => {
      this.discovered = null;
      throw error;
    }));
  }

  private async discover(): Promise<OAuthProvider> {
    const { issuer, clientId, clientSecret } = this.settings;
    const { genericOAuth } = await import("better-auth/plugins/generic-oauth");
    const discoveryUrl = `${issuer}/.well-known/openid-configuration`;
    const plugin = genericOAuth({
      config: [
        {
          providerId: "oidc",
          discoveryUrl,
          clientId,
          clientSecret,
          authentication: clientSecret ? "basic" : "post",
          scopes: ["openid", "email", "profile"],
          requireIdTokenVerification: true,
        },
      ],
    });
    const context = (await this.auth.$context) as unknown as AuthContext;
    const [provider] = (await plugin.init(context)).context.socialProviders;
    if (!provider) throw new Error(`${discoveryUrl} gave no usable configuration.`);
    if (provider.issuer?.replace(/\/$/, "") !== issuer) {
      throw new Error(`SKEIN_OIDC_ISSUER is not the issuer that ${discoveryUrl} names.`);
    }
    return provider;
  }

  private withTimeout<Result>(answer: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const cancel = this.clock.after(TIMEOUT_MS, () =>
        reject(new Error("The provider did not answer in time.")),
      );
      void answer.then(resolve, reject).finally(cancel);
    });
  }
}
