import { z } from "zod";
import type { OidcSettings } from "@/lib/accounts/oidc-client";
import { wordList } from "@/lib/domain/input-fields";
import { parseInput } from "@/lib/domain/requests";

const NEEDED = "must be set for single sign-on";

/** Over plain HTTP, anyone on the way could answer for the provider. */
function isIssuer(text: string): boolean {
  const safe = /^(https:\/\/[^/@]+|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(\/|$)/i;
  return safe.test(text) && URL.canParse(text) && !/[?#]|\/\.well-known\//.test(text);
}

export const oidcVariables = z.object({
  SKEIN_OIDC_ISSUER: z
    .string(NEEDED)
    .refine(isIssuer, "must be the issuer's https address, such as https://id.example.com"),
  SKEIN_OIDC_CLIENT_ID: z.string(NEEDED),
  SKEIN_OIDC_CLIENT_SECRET: z.string().optional(),
  SKEIN_OIDC_NAME: z.string().default("single sign-on"),
  SKEIN_OIDC_DOMAINS: wordList
    .refine(
      (domains) => domains.every((domain) => z.regexes.domain.test(domain)),
      "must be domains, such as example.com,example.org",
    )
    .default([]),
});

/** Null if none of its variables is set. Throws a Problem that names any that is wrong. */
export function oidcSettingsFrom(environment: Record<string, string>): OidcSettings | null {
  if (!Object.keys(oidcVariables.shape).some((name) => name in environment)) return null;
  const values = parseInput(oidcVariables, environment);
  return {
    issuer: values.SKEIN_OIDC_ISSUER.replace(/\/$/, ""),
    clientId: values.SKEIN_OIDC_CLIENT_ID,
    clientSecret: values.SKEIN_OIDC_CLIENT_SECRET,
    name: values.SKEIN_OIDC_NAME,
    domains: values.SKEIN_OIDC_DOMAINS,
  };
}
