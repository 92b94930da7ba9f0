/** Something measured that is not a time. */
export interface Figure {
  name: string;
  measured: number;
  atMost: number;
}

/** Prints a table, and fails the run if any figure is over its limit. */
export function printFigures(figures: Figure[]): void {
  const rows = figures.map(({ name, measured, atMost }) => [
    name,
    { Measured: Number(measured.toFixed(1)), "At most": atMost, Met: measured <= atMost },
  ]);
  console.table(Object.fromEntries(rows));
  if (figures.some(({ measured, atMost }) => measured > atMost)) process.exitCode = 1;
}
