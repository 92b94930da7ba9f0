export type DateOrder = "ymd" | "dmy" | "mdy";

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const DATE =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]|\. )(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:\2|,? )(\d{1,4})(?:(?:,? |t)(.+))?$/;
const TIME = /^(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s?([ap]m)?\s?(?:z|utc|([-+])(\d\d):?(\d\d)?)?$/;
/** As in Excel, 29 is 2029 and 30 is 1930. */
const CENTURY_PIVOT = 30;

/** A date as people write it, and each order of its parts in which it is a real day. */
export interface WrittenDate {
  /** In milliseconds since 1970. A time with an offset is in UTC. */
  readings: Map<DateOrder, number>;
  hasTime: boolean;
}

export function writtenDate(text: string): WrittenDate | undefined {
  const [, a, mark, b, c, clock] = DATE.exec(text.toLowerCase()) ?? [];
  const time = clock === undefined ? 0 : timeOfDay(clock);
  if (!a || !b || !c || time === undefined) return undefined;
  const hasName = /[a-z]/.test(a + b);
  // Versions, such as 1.2.10, and groups of digits look much the same.
  if (!hasName && (mark === " " || (mark === "." && (a + b + c).length < 6))) return undefined;
  const days: Record<DateOrder, number | undefined> = {
    ymd: a.length === 4 ? dayOf(a, b, c) : undefined,
    dmy: dayOf(c, b, a),
    // Nobody who puts the month first separates the parts with points.
    mdy: mark === "." && !hasName ? undefined : dayOf(c, a, b),
  };
  const readings = new Map<DateOrder, number>();
  const plain = days.ymd ?? (hasName ? (days.dmy ?? days.mdy) : undefined);
  for (const order of ["ymd", "dmy", "mdy"] as const) {
    const day = plain ?? days[order];
    if (day !== undefined) readings.set(order, day + time);
  }
  return readings.size > 0 ? { readings, hasTime: clock !== undefined } : undefined;
}

function dayOf(year: string, month: string, day: string): number | undefined {
  if (!/^(?:\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return undefined;
  const century = year.length === 4 ? 0 : Number(year) < CENTURY_PIVOT ? 2000 : 1900;
  const index = /^\d\d?$/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.startsWith(month));
  const date = new Date(Date.UTC(century + Number(year), index, Number(day)));
  return date.getUTCMonth() === index ? date.getTime() : undefined;
}

function timeOfDay(clock: string): number | undefined {
  const match = TIME.exec(clock);
  if (!match) return undefined;
  const [, hour, minute, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = match;
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return Math.round(((hours * 60 + Number(minute) - zone) * 60 + Number(second)) * 1_000);
}

/** `2024-03-01`, or `2024-03-01 09:30:00`. */
export function isoText(time: number, hasTime: boolean): string {
  const iso = new Date(time).toISOString();
  return hasTime ? iso.replace("T", " ").replace(/(?:\.000)?Z$/, "") : iso.slice(0, 10);
}
