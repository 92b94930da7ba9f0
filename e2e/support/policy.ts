import type { BrowserContext } from "@playwright/test";

/** Collects every breach of the content security policy, in any page or frame opened from now on. */
export async function policyViolationsIn(context: BrowserContext) {
  const violations: string[] = [];
  await context.exposeFunction("reportViolation", (what: string) => violations.push(what));
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      (window as any).reportViolation(`${effectiveDirective} ${blockedURI}`);
    });
  });
  return violations;
}
