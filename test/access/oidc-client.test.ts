import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { OidcClient } from "@/lib/accounts/oidc-client";

const newKeys = () => generateKeyPairSync("rsa", { modulusLength: 2048 });
const [keys, otherKeys] = [newKeys(), newKeys()];
const challenge = { state: "state", nonce: "nonce", codeVerifier: "v".repeat(43) };
const encoded = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** Signs in at a provider that, unlike a real one, can be made to answer wrongly. */
async function signOn({ claims = {}, key = keys.privateKey, tokens = {}, path = "" }) {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer = origin + path;
  const now = Math.floor(Date.now() / 1000);
  const usual = { iss: issuer, aud: "a-b", sub: "ada", nonce: "nonce", iat: now, exp: now + 600 };
  const signed = `${encoded({ alg: "RS256" })}.${encoded({ ...usual, ...claims })}`;
  const idToken = `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
  const answers: Record<string, object> = {
    "/.well-known/openid-configuration": {
      issuer,
      token_endpoint: `${origin}/token`,
      userinfo_endpoint: `${origin}/user`,
      jwks_uri: `${origin}/keys`,
    },
    "/token": { access_token: "access", token_type: "Bearer", id_token: idToken, ...tokens },
    "/user": { sub: "ada", email: "ada@example.com", email_verified: "true" },
    "/keys": { keys: [keys.publicKey.export({ format: "jwk" })] },
  };
  server.on("request", ({ url, headers }, response) => {
    const isKnown = url !== "/token" || headers.authorization === `Basic ${btoa("a-b:c_d.e")}`;
    response.writeHead(isKnown ? 200 : 401, { "content-type": "application/json" });
    response.end(JSON.stringify(answers[url!]));
  });
  const settings = {
    issuer: origin,
    clientId: "a-b",
    clientSecret: "c_d.e",
    name: "",
    domains: [],
  };
  const answer = new URLSearchParams({ code: "code", state: "state" });
  return new OidcClient(settings, `${origin}/callback`).exchangeCode(answer, challenge);
}

test.each(["", "/"])("an issuer that ends in %j vouches for its subject", async (path) => {
  expect(await signOn({ path })).toEqual({
    subject: "ada",
    email: "ada@example.com",
    emailVerified: true,
  });
});

test.each([
  ["another's signature", { key: otherKeys.privateKey }, /signature/],
  ["another nonce", { claims: { nonce: "other" } }, /"nonce"/],
  ["another audience", { claims: { aud: "other" } }, /"aud"/],
  ["another issuer", { claims: { iss: "other" } }, /"iss"/],
  ["an expired token", { claims: { exp: 1 } }, /"exp"/],
  ["another person's profile", { claims: { sub: "grace" } }, /"sub"/],
  ["no ID token", { tokens: { id_token: undefined } }, /"id_token"/],
])("an answer with %s is refused", async (_, wrong, cause) => {
  await expect(signOn(wrong)).rejects.toMatchObject({
    cause: { message: expect.stringMatching(cause) },
  });
});

test("a provider that names another issuer is refused", async () => {
  await expect(signOn({ path: "/other" })).rejects.toThrow("SKEIN_OIDC_ISSUER is not the issuer");
});
