import type { LocatedChart } from "./chart-files";

const MAX_KEPT = 20;

export function remember<Value>(cache: Map<string, Value>, key: string, value: Value): void {
  cache.set(key, value);
  for (const oldest of [...cache.keys()].slice(0, -MAX_KEPT)) cache.delete(oldest);
}

/** A file with no digest can change. */
export function holdsStill({ files }: LocatedChart): boolean {
  return files.every(([, file]) => file.digest);
}

/**
 * The last picture of each chart, which is shown while another size or theme is drawn. Two replies
 * can have the same source and different data, so neither may stand in for the other.
 */
export class StandIns<Picture> {
  private readonly pictures = new Map<string, Picture>();

  get(chart: LocatedChart): Picture | undefined {
    return this.pictures.get(JSON.stringify(chart)) ?? this.pictures.get(draftKeyOf(chart));
  }

  set(chart: LocatedChart, picture: Picture): void {
    this.pictures.delete(draftKeyOf(chart));
    remember(this.pictures, holdsStill(chart) ? JSON.stringify(chart) : draftKeyOf(chart), picture);
  }
}

/** The chart as its reply showed it while being written, before its files were kept. */
function draftKeyOf({ source, files }: LocatedChart): string {
  return JSON.stringify([source, files.map(([, { sessionId, path }]) => [sessionId, path])]);
}
