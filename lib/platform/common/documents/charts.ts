import type { Archive } from "./archive";
import { all, element, removeElement } from "./xml";

const MAX_POINTS = 100_000;

/** A chart stores no point for an empty cell, and anydoc would move the later values up a row. */
export async function fillChartGaps(archive: Archive): Promise<void> {
  for (const part of archive.names.filter((name) => /\/charts\/chart[^/]*\.xml$/.test(name))) {
    await archive.edit(part, (root) => {
      // Only the innermost level of labels has one for each value.
      for (const labels of all(root, "c:multiLvlStrCache")) {
        all(labels, "c:lvl").slice(1).forEach(removeElement);
      }
      for (const values of all(root, "c:numCache", "c:strCache", "c:lvl")) {
        const points = new Map(
          all(values, "c:pt").map((point) => [Number(point.attribs.idx), point]),
        );
        const last = [...points.keys()].reduce((most, at) => Math.max(most, at), -1);
        values.children = Array.from(
          { length: Math.min(last + 1, MAX_POINTS) },
          (_, at) => points.get(at) ?? element("c:v"),
        );
      }
    });
  }
}
