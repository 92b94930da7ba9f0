/** Browsers refuse to make an element much taller. A longer table scrolls faster instead. */
const MAX_HEIGHT_PX = 8_000_000;
const OVERSCAN_ROWS = 10;

export interface RowWindow {
  /** Of all that scrolls. */
  height: number;
  /** Where the table of the drawn rows begins, with its header. */
  top: number;
  first: number;
  count: number;
}

/** Which rows to draw, under a header of one row, for the part of the frame that is in view. */
export function rowWindow(
  rows: number,
  rowPx: number,
  view: { top: number; height: number },
): RowWindow {
  const whole = (rows + 1) * rowPx;
  const height = Math.min(whole, MAX_HEIGHT_PX);
  const speed = whole === height ? 1 : (whole - view.height) / (height - view.height);
  const reached = Math.max(0, view.top) * speed;
  const first = Math.max(0, Math.floor(reached / rowPx) - OVERSCAN_ROWS);
  const end = Math.min(rows, Math.ceil((reached + view.height) / rowPx) + OVERSCAN_ROWS);
  return {
    height,
    top: view.top - reached + first * rowPx,
    first,
    count: Math.max(0, end - first),
  };
}
