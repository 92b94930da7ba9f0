import { z } from "zod";
import { boundedText, NO_CONTROL_CHARS, trimmedText } from "./input-fields";
import { TEAM_ROLES } from "./principal";
import { messageQuery } from "./requests";
import { MAX_NAME_CHARS, MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS } from "./team";

const MAX_EMAIL_CHARS = 254;

export const emailAddress = trimmedText(MAX_EMAIL_CHARS)
  .toLowerCase()
  .pipe(z.email("must be an email address"));
const password = boundedText(MAX_PASSWORD_CHARS);
const newPassword = password.min(
  MIN_PASSWORD_CHARS,
  `must be at least ${MIN_PASSWORD_CHARS} characters`,
);
const name = trimmedText(MAX_NAME_CHARS).min(1, "must not be empty").check(NO_CONTROL_CHARS);

export const credentials = z.strictObject({ email: emailAddress, password });
export type Credentials = z.infer<typeof credentials>;

export const newAccount = z.strictObject({ name, email: emailAddress, password: newPassword });
export type NewAccount = z.infer<typeof newAccount>;

export const setupRequest = newAccount.extend({ token: z.string() });
export type SetupRequest = z.infer<typeof setupRequest>;

export const passwordChange = z.strictObject({
  current: password,
  password: newPassword,
  keepKeys: z.boolean().optional(),
});
export type PasswordChange = z.infer<typeof passwordChange>;

export const passwordReset = z.strictObject({ password: newPassword });
export const resetRequest = z.strictObject({ email: emailAddress });
export const nameInput = z.strictObject({ name });
export const roleInput = z.strictObject({ role: z.enum(TEAM_ROLES) });

export const auditQuery = messageQuery.pick({ before: true, limit: true });
export type AuditQuery = z.infer<typeof auditQuery>;

/** Both values are kept in a cookie, which holds 4 kB. */
export const ssoQuery = z.object({
  next: z.string().max(1_000).optional(),
  invite: z.string().max(100).optional(),
});
