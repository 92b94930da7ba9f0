import { useQueries } from "@tanstack/react-query";
import { type ReactNode, useCallback, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { type PreviewedFile, rowsQuery } from "@/lib/client/api/previews";
import { rowWindow } from "@/lib/client/files/row-window";
import { ROWS_PER_PAGE, type SheetOutline } from "@/lib/domain/previews";
import { columnLetters } from "@/lib/tables/workbook";

const ROW_PX = 28;
const DIGIT_PX = 8;
const CELL_EDGES_PX = 28;
const MIN_COLUMN_CHARS = 6;
const MAX_COLUMN_PX = 360;
const CELL = "h-7 truncate border-e border-b px-3 py-0";
/** Above the header, a text runs on over the empty cells beside it. */
const TITLE = "h-7 border-b px-3 py-0 whitespace-nowrap";
const LABEL = `${CELL} bg-panel font-medium text-muted`;

interface Props {
  file: PreviewedFile;
  sheet: SheetOutline;
  /** Its place among the file's sheets, from 1. */
  number: number;
}

/** A sheet of any length. Only the rows in view are fetched and drawn. */
export function SheetGrid({ file, sheet, number }: Props): ReactNode {
  const [view, setView] = useState({ top: 0, height: 0 });
  const measure = useCallback((frame: HTMLElement) => {
    const update = (): void => setView({ top: frame.scrollTop, height: frame.clientHeight });
    const resizing = new ResizeObserver(update);
    resizing.observe(frame);
    frame.addEventListener("scroll", update);
    return () => resizing.disconnect();
  }, []);

  const { header } = sheet;
  const skipped = Number(header === 1);
  // A header beneath a title takes the place of the letters once it has scrolled out of view.
  const isNamed = header === 1 || (header > 1 && view.top >= header * ROW_PX);
  const { height, top, first, count } = rowWindow(sheet.rows - skipped, ROW_PX, view);
  const places = Array.from({ length: count }, (_, at) => skipped + first + at);
  const pages = [...new Set(places.map((y) => Math.floor(y / ROWS_PER_PAGE)))];
  const answers = useQueries({ queries: pages.map((page) => rowsQuery(file, number, page + 1)) });
  const rowAt = (y: number): string[] | undefined =>
    answers[pages.indexOf(Math.floor(y / ROWS_PER_PAGE))]?.data?.rows[y % ROWS_PER_PAGE];

  const widths = [
    String(sheet.rows).length,
    ...sheet.columns.map(({ chars }) => Math.max(chars, MIN_COLUMN_CHARS)),
  ].map((chars) => Math.min(MAX_COLUMN_PX, CELL_EDGES_PX + chars * DIGIT_PX));
  const width = widths.reduce((sum, one) => sum + one);
  return (
    <>
      <ErrorMessage error={answers.find(({ error }) => error)?.error ?? null} className="p-3" />
      <section
        ref={measure}
        aria-label={`Rows of ${sheet.name}`}
        className="min-h-0 flex-1 overflow-auto -outline-offset-2 contain-strict [overflow-anchor:none]"
        {...KEYBOARD_SCROLL_PROPS}
      >
        {/* It lies beneath the focus ring. */}
        <div style={{ height, width }} className="relative -z-1 overflow-y-clip">
          <table
            aria-rowcount={sheet.rows - skipped + 1}
            aria-busy={answers.some(({ isPending }) => isPending)}
            style={{ top, width }}
            className="absolute table-fixed border-separate border-spacing-0 text-xs tabular-nums"
          >
            <thead className="sticky top-0 z-1">
              <tr aria-rowindex={1}>
                <th scope="col" style={{ width: widths[0] }} className={`${LABEL} sticky start-0`}>
                  <span className="sr-only">Row</span>
                </th>
                {sheet.columns.map(({ name, isNumeric }, x) => (
                  <th
                    key={x}
                    scope="col"
                    title={name}
                    style={{ width: widths[x + 1] }}
                    className={`${LABEL} ${!isNamed ? "" : isNumeric ? "text-end" : "text-start"}`}
                  >
                    {isNamed ? name : columnLetters(x)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {places.map((y) => (
                <tr
                  key={y}
                  aria-rowindex={y - skipped + 2}
                  className={`hover:bg-panel ${y + 1 === header ? "font-semibold" : ""}`}
                >
                  <th scope="row" className={`${LABEL} sticky start-0 text-end font-normal`}>
                    {y + 1}
                  </th>
                  {sheet.columns.map(({ isNumeric }, x) => (
                    <td
                      key={x}
                      title={rowAt(y)?.[x]}
                      className={
                        y + 1 < header && !rowAt(y)?.[x + 1]
                          ? TITLE
                          : `${CELL} ${isNumeric ? "text-end" : ""}`
                      }
                    >
                      {rowAt(y)?.[x]}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </section>
    </>
  );
}
