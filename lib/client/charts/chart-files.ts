import {
  chartFault,
  type ChartInput,
  CHART_LIMITS,
  checkDataSize,
  dataAddressesOf,
  parseSpec,
} from "@/lib/charts/spec";
import { UNAVAILABILITY_NOTES, type UnavailableFile } from "@/lib/domain/shown-files";
import { Problem } from "@/lib/util/problem";
import { type FileRef, versionAddress } from "../api/file-urls";
import { requestBytes } from "../api/http";

/** The file for an address that a text writes. */
export type FileResolver = (address: string) => FileRef | UnavailableFile | undefined;

/** A chart, and where its files are. It can be written as JSON. */
export interface LocatedChart {
  source: string;
  files: [address: string, file: FileRef][];
}

/** The status of a chart that is sound, but whose data a link withholds. */
export const NOT_SHARED = 403;

export function locateChart(source: string, fileAt: FileResolver): LocatedChart {
  const files = dataAddressesOf(parseSpec(source)).map((address): [string, FileRef] => {
    const file = fileAt(address);
    if (file && !("unavailable" in file)) return [address, file];
    if (file?.unavailable === "not-shared") throw new Problem(NOT_SHARED, "its data is not shared");
    const why = UNAVAILABILITY_NOTES[file?.unavailable ?? "missing"];
    throw chartFault(`Its data cannot be read from ${JSON.stringify(address)}: ${why}.`);
  });
  return { source, files };
}

export async function fetchChart({ source, files }: LocatedChart): Promise<ChartInput> {
  const fetched = files.map(async ([address, file]) => {
    const { params, query } = versionAddress(file);
    const input = { params, query: { ...query, bytes: CHART_LIMITS.fileBytes + 1 } };
    const bytes = await requestBytes("GET /sessions/{id}/files/content", input);
    checkDataSize(address, bytes.length);
    return [address, bytes] as const;
  });
  return { source, files: new Map(await Promise.all(fetched)) };
}
