/** Why single sign-on refused someone. An address carries the key, so no link can set the words. */
export const SSO_REFUSALS = {
  unavailable:
    "Single sign-on did not work. Try again, or ask the operator to check the server's log.",
  denied: "The provider did not sign you in.",
  stale: "That sign-in took too long, or began in another browser. Try again.",
  limited: "Too many failed attempts. Try again in a minute.",
  "no-email": "The provider did not share your email address.",
  "not-invited": "You are not on this team. Ask an admin for an invitation.",
  "dead-invite": "That invitation has been used, has expired or was revoked.",
  unverified:
    "Your email already has an account here, and the provider has not verified that the email is yours.",
  "other-identity": "The account with your email is linked to another account at the provider.",
  "needs-password":
    "Your email already has an account here. Enter its password once to link the two.",
} as const;
export type SsoRefusal = keyof typeof SSO_REFUSALS;

export function isSsoRefusal(key: unknown): key is SsoRefusal {
  return typeof key === "string" && Object.hasOwn(SSO_REFUSALS, key);
}

export const SSO_PATH = "/api/auth/oidc";

export function ssoHref(query: { next: string } | { invite: string }): string {
  return `${SSO_PATH}?${new URLSearchParams(query)}`;
}
