import ipaddr from "ipaddr.js";
import { CLIENT_ADDRESS_HEADER } from "@/lib/net/server/request-checks";
import type { Clock } from "@/lib/util/clock";
import { Problem } from "@/lib/util/problem";

const WINDOW_MS = 60_000;
export const MAX_GUESSES_PER_CLIENT = 100;
export const MAX_GUESSES_PER_CLIENT_AND_ACCOUNT = 10;
/** Past this many from all clients, an account is under attack, and each client gets fewer. */
export const ATTACK_THRESHOLD = 30;
export const MAX_GUESSES_UNDER_ATTACK = 2;

interface Guess {
  client: string;
  account: string | undefined;
  at: number;
}

/**
 * The wrong guesses of the last minute, oldest first. A client is only ever refused for guesses of
 * its own, so a stranger cannot lock anybody else out.
 */
export class GuessLimiter {
  private guesses: Guess[] = [];

  constructor(private readonly clock: Clock) {}

  /** For a password. It counts while it is checked, so that guesses sent together all count. */
  async tryPassword(
    headers: Headers,
    account: string,
    isRight: () => Promise<boolean>,
  ): Promise<boolean> {
    const client = clientOf(headers);
    this.refuseExcess(client, account);
    this.guesses.push({ client, account, at: this.clock.steadyNow() });
    if (!(await isRight())) return false;
    this.guesses = this.guesses.filter(
      (guess) => guess.client !== client || guess.account !== account,
    );
    return true;
  }

  /** For a link's token. Only a miss counts, so a whole office can join at once. */
  async tryToken<Found>(
    headers: Headers,
    find: () => Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    const client = clientOf(headers);
    this.refuseExcess(client);
    const found = await find();
    if (found === undefined)
      this.guesses.push({ client, account: undefined, at: this.clock.steadyNow() });
    return found;
  }

  private refuseExcess(client: string, account?: string): void {
    const now = this.clock.steadyNow();
    this.guesses = this.guesses.filter(({ at }) => at > now - WINDOW_MS);
    const own = (guess: Guess): boolean => guess.client === client;
    const atAccount = account ? this.guesses.filter((guess) => guess.account === account) : [];
    const allowed =
      atAccount.length < ATTACK_THRESHOLD
        ? MAX_GUESSES_PER_CLIENT_AND_ACCOUNT
        : MAX_GUESSES_UNDER_ATTACK;
    const oldest =
      atAccount.filter(own).at(-allowed) ?? this.guesses.filter(own).at(-MAX_GUESSES_PER_CLIENT);
    if (!oldest) return;
    const seconds = Math.ceil((oldest.at + WINDOW_MS - now) / 1000);
    throw new Problem(429, `Too many failed attempts. Try again in ${seconds} s.`);
  }
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
function clientOf(headers: Headers): string {
  const given = headers.get(CLIENT_ADDRESS_HEADER) ?? "";
  if (!ipaddr.isValid(given)) return "unknown";
  return ipaddr.process(given).toByteArray().slice(0, 8).join(".");
}
