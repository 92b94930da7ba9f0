import { z } from "zod";

export const MIN_PASSWORD_CHARS = 8;
export const MAX_PASSWORD_CHARS = 128;
export const MAX_NAME_CHARS = 100;
const MAX_EMAIL_CHARS = 254;

const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(MAX_EMAIL_CHARS, `must be at most ${MAX_EMAIL_CHARS} characters`)
  .pipe(z.email("must be an email address"));
const password = z
  .string()
  .max(MAX_PASSWORD_CHARS, `must be at most ${MAX_PASSWORD_CHARS} characters`);

export const credentials = z.strictObject({ email, password });
export type Credentials = z.infer<typeof credentials>;

export const setupRequest = z.strictObject({
  token: z.string(),
  name: z
    .string()
    .trim()
    .min(1, "must not be empty")
    .max(MAX_NAME_CHARS, `must be at most ${MAX_NAME_CHARS} characters`)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters"),
  email,
  password: password.min(MIN_PASSWORD_CHARS, `must be at least ${MIN_PASSWORD_CHARS} characters`),
});
export type SetupRequest = z.infer<typeof setupRequest>;
