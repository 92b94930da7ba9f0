import type { ClientAuth, Configuration } from "openid-client";
import { required } from "@/lib/util/assert";
import { errorMessage } from "@/lib/util/problem";

const TIMEOUT_SECONDS = 10;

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
  private discovered: Promise<Configuration> | null = null;

  constructor(
    private readonly settings: OidcSettings,
    private readonly redirectUri: string,
  ) {}

  async authorizationUrl({ state, nonce, codeVerifier }: OidcChallenge): Promise<string> {
    const openid = await import("openid-client");
    return openid.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: this.redirectUri,
      scope: "openid email profile",
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(codeVerifier),
      code_challenge_method: "S256",
    }).href;
  }

  /** `answer` is the query with which the provider sent the browser back. */
  async exchangeCode(answer: URLSearchParams, challenge: OidcChallenge): Promise<OidcClaims> {
    const openid = await import("openid-client");
    const configuration = await this.configuration();
    const callback = new URL(`${this.redirectUri}?${answer}`);
    const tokens = await openid.authorizationCodeGrant(configuration, callback, {
      expectedState: challenge.state,
      expectedNonce: challenge.nonce,
      pkceCodeVerifier: challenge.codeVerifier,
    });
    const idToken = required(tokens.claims(), "a grant that expects a nonce has an ID token");
    if (!idToken.sub) throw new Error("The provider's ID token names nobody.");
    const profile: Record<string, unknown> = idToken.email
      ? idToken
      : await openid.fetchUserInfo(configuration, tokens.access_token, idToken.sub);
    // Some providers send the flag as text.
    const emailVerified = profile.email_verified === true || profile.email_verified === "true";
    return { subject: idToken.sub, email: profile.email, emailVerified, name: profile.name };
  }

  /** Discovery runs on first use and after a failure, so startup never waits for the provider. */
  private configuration(): Promise<Configuration> {
    return (this.discovered ??= discover(this.settings).catch((error: unknown) => {
      this.discovered = null;
      throw error;
    }));
  }
}

/** Of a provider's refusal only the code is told, because the rest may hold a secret. */
export function describeOidcFailure(error: unknown): string {
  if (!(error instanceof Error)) return errorMessage(error);
  if ("error" in error) return JSON.stringify(error.error);
  if ("status" in error) return JSON.stringify(error.status);
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}

async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<Configuration> {
  const openid = await import("openid-client");
  // By default the library trusts the connection, and does not check an ID token's signature.
  const execute = [openid.enableNonRepudiationChecks];
  // The settings allow plain HTTP on loopback only.
  if (/^http:/i.test(issuer)) execute.push(openid.allowInsecureRequests);
  const address = new URL(`${issuer}/.well-known/openid-configuration`);
  const authentication = clientSecret ? basicAuthentication(clientSecret) : openid.None();
  const configuration = await openid
    .discovery(address, clientId, undefined, authentication, { execute, timeout: TIMEOUT_SECONDS })
    .catch((error: unknown) => {
      throw new Error(`${address} gave no usable configuration (${describeOidcFailure(error)}).`);
    });
  // The setting has lost its final slash, which is part of some issuers' names.
  if (configuration.serverMetadata().issuer.replace(/\/$/, "") !== issuer) {
    throw new Error(`SKEIN_OIDC_ISSUER is not the issuer that ${address} names.`);
  }
  return configuration;
}

/** The library's own also escapes `-`, `_` and `.`, which fails at a provider that does not decode. */
function basicAuthentication(secret: string): ClientAuth {
  const encode = (text: string): string => new URLSearchParams({ "": text }).toString().slice(1);
  return (_server, client, _body, headers) => {
    headers.set("authorization", `Basic ${btoa(`${encode(client.client_id)}:${encode(secret)}`)}`);
  };
}
