const LINES_PER_RUN = 40;

/** The same pieces in runs of whole lines. Only strings are cut: anything else stays in one piece. */
export function splitIntoLineRuns<Other>(
  pieces: readonly (string | Other)[],
): (string | Other)[][] {
  let run: (string | Other)[] = [];
  const runs = [run];
  let lines = 0;
  for (const piece of pieces) {
    if (typeof piece !== "string") {
      run.push(piece);
      continue;
    }
    let start = 0;
    for (let end = piece.indexOf("\n") + 1; end > 0; end = piece.indexOf("\n", end) + 1) {
      if (++lines % LINES_PER_RUN > 0) continue;
      run.push(piece.slice(start, end));
      run = [];
      runs.push(run);
      start = end;
    }
    if (start < piece.length) run.push(piece.slice(start));
  }
  return runs;
}
