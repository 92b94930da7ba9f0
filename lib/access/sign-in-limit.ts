import type { Clock } from "@/lib/domain/clock";
import { Problem } from "@/lib/domain/problem";

const WINDOW_MS = 60_000;
export const MAX_ATTEMPTS_PER_EMAIL = 10;
/** Bounds the hashing, and this list, that strangers can cause by varying the address. */
export const MAX_ATTEMPTS_TOTAL = 300;

/** Sign-in attempts of the last minute that failed or are still being checked, oldest first. */
export class SignInLimit {
  private attempts: { email: string; at: number }[] = [];

  constructor(private readonly clock: Clock) {}

  /** Counts before the password is checked, so that guesses sent together all count. */
  count(email: string): void {
    const now = this.clock.now();
    this.attempts = this.attempts.filter(({ at }) => at > now - WINDOW_MS);
    const own = this.attempts.filter((attempt) => attempt.email === email);
    const oldest = own.at(-MAX_ATTEMPTS_PER_EMAIL) ?? this.attempts.at(-MAX_ATTEMPTS_TOTAL);
    if (oldest) {
      const seconds = Math.ceil((oldest.at + WINDOW_MS - now) / 1000);
      throw new Problem(429, `Too many sign-in attempts. Try again in ${seconds} s.`);
    }
    this.attempts.push({ email, at: now });
  }

  forgive(email: string): void {
    this.attempts = this.attempts.filter((attempt) => attempt.email !== email);
  }
}
