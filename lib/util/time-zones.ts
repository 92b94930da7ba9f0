import { getOrCreate } from "./maps";

/** Making one takes a hundred times as long as using it. */
const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** A browser's can change while its page is open. */
export function localTimeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The usual spelling of a time zone's name, or undefined if there is no such zone. */
export function canonicalTimeZone(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Such as "Monday, January 4, 2027". */
export function formatDateIn(timeZone: string, at: number): string {
  const create = (): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat("en-US", { dateStyle: "full", timeZone });
  return getOrCreate(dateFormats, timeZone, create).format(at);
}
