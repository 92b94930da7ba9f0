import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

const CLIENT = { client_id: "skein", client_secret: "the client's secret: with +/= in it" };

/**
 * A real OIDC server on loopback. Its sign-in page takes any login of the form
 * `<subject> <email>`, with ` unverified` after it if the email is not verified.
 */
export async function startIdentityProvider() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // Cookies ignore ports, so the provider goes by another name than Skein does.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const emails = new Map<string, { email: string; email_verified: boolean }>();

  /** Skein's address is known only once it has started, and it needs the issuer's to start. */
  function register(skeinUrl: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${skeinUrl}/api/auth/oidc/callback`] }],
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, name: sub, ...emails.get(sub) }),
      }),
    });
    const answer = provider.callback();

    async function interact(request, response) {
      const login = new URL(request.url, issuer).searchParams.get("login");
      if (login === null) {
        response.setHeader("content-type", "text/html");
        return response.end(`<form><input name="login" aria-label="Login"></form>`);
      }
      if (login === "")
        return provider.interactionFinished(request, response, { error: "access_denied" });
      const [accountId, email, unverified] = login.split(" ") as [string, string, string?];
      emails.set(accountId, { email, email_verified: !unverified });
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid email profile");
      const consent = { grantId: await grant.save() };
      return provider.interactionFinished(request, response, { login: { accountId }, consent });
    }
    server.on("request", (request, response) => {
      void (request.url!.startsWith("/interaction/") ? interact : answer)(request, response);
    });
  }

  return {
    issuer,
    register,
    env: {
      SKEIN_OIDC_ISSUER: issuer,
      SKEIN_OIDC_CLIENT_ID: CLIENT.client_id,
      SKEIN_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      SKEIN_OIDC_NAME: "Example ID",
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
