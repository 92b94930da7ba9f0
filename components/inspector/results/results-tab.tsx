import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { StatusLabel } from "@/components/ui/status";
import { loadScript } from "@/lib/client/browser/scripts";
import { saveFile } from "@/lib/client/downloads/save-file";
import { navigateInspector, useInspectorLocation } from "@/lib/client/inspector/location";
import type { ResultFormat } from "@/lib/client/inspector/result-files";
import {
  cellText,
  type ResultColumn,
  columnsOf,
  type ResultRow,
  resultRows,
} from "@/lib/client/inspector/result-table";
import { useDescendants, useResults } from "@/lib/client/inspector/use-outcomes";
import { useLive } from "@/lib/client/live/use-live";
import { useShownRun } from "@/lib/client/rows/use-run";
import type { ChildResult } from "@/lib/domain/receipts";
import { pluralize, firstChars } from "@/lib/util/text";
import {
  ParameterSelect,
  Footer,
  Loading,
  NoChildren,
  NoMatch,
  LoadError,
  SearchField,
  Toolbar,
} from "../controls";
import {
  CellText,
  ChildCell,
  childColumnWidth,
  MAX_DRAWN_COLUMNS,
  Table,
  type TableColumn,
  columnWidthFor,
} from "../table";
import { RunResults } from "./run-results";
import { RunSelect } from "./run-select";

export function ResultsTab(): ReactNode {
  const run = useShownRun();
  return (
    <>
      <RunSelect />
      {run ? <RunResults key={run.callId} run={run} /> : <ChildResults />}
    </>
  );
}

function ChildResults(): ReactNode {
  const { data, error, refetch } = useResults();
  if (useLive((state) => Object.keys(state.subtree.tally).length === 0)) return <NoChildren />;
  return (
    <>
      <LoadError error={error} refetch={refetch} />
      {data ? <Results results={data.results} /> : !error && <Loading />}
    </>
  );
}

function Results({ results }: { results: ChildResult[] }): ReactNode {
  const descendants = useDescendants();
  const { get } = useInspectorLocation();
  const [status, query, within, sort] = [get("status"), get("q") ?? "", get("in"), get("sort")];
  const columns = useMemo(() => columnsOf(results), [results]);
  const childWidth = childColumnWidth(descendants);
  const drawn = useMemo(
    () =>
      columns
        .slice(0, MAX_DRAWN_COLUMNS)
        .map((column) => toTableColumn(column, results, childWidth)),
    [columns, results, childWidth],
  );
  const rows = useMemo(
    () => resultRows(descendants, results, columns, { status, query, within, sort }),
    [descendants, results, columns, status, query, within, sort],
  );
  const hidden = columns.length - drawn.length;

  return (
    <>
      <Toolbar>
        <SearchField label="Filter results" hint="Text or > 10" />
        <ParameterSelect
          label="Column to filter"
          parameter="in"
          options={[
            ["", "Any column"],
            ...drawn.map(({ id, name }): [string, string] => [id, name]),
          ]}
        />
        <Exports rows={rows} columns={columns} />
      </Toolbar>
      {rows.length === 0 ? (
        <NoMatch />
      ) : (
        <Table
          label="Table of results"
          columns={drawn}
          rows={rows}
          keyOf={({ card }) => card.id}
          sort={{ by: sort, onChange: (by) => navigateInspector({ sort: by }) }}
        />
      )}
      <Footer>
        {pluralize(rows.length, "child", "children")}, {rows.filter(({ found }) => found).length}{" "}
        with a result
        {hidden > 0 && `. The exports have ${pluralize(hidden, "more column")}.`}
      </Footer>
    </>
  );
}

function toTableColumn(
  column: ResultColumn,
  results: ChildResult[],
  childWidth: number,
): TableColumn<ResultRow> {
  const { id, name, valueOf } = column;
  if (id === "child")
    return { id, name, width: childWidth, draw: ({ card }) => <ChildCell card={card} /> };
  if (id === "status") return { id, name, width: 116, draw: (row) => <StatusCell {...row} /> };
  const values = results.flatMap(({ result }) =>
    Object.hasOwn(result, name) ? [result[name]!] : [],
  );
  const chars = values.reduce<number>(
    (most, value) => Math.max(most, cellText(value).length),
    name.length + 2,
  );
  return {
    id,
    name,
    width: columnWidthFor(chars),
    alignsEnd:
      values.length > 0 && values.every((value) => typeof value === "number" || value === null),
    draw: (row) => <CellText text={cellText(valueOf(row))} />,
  };
}

function StatusCell({ card, found }: ResultRow): ReactNode {
  const run = found?.activationNumber ?? card.activationNumber;
  return (
    <>
      <StatusLabel status={card.status} />
      {run < card.activationNumber && (
        <span className="-mt-0.5 block h-3.5 text-muted">result of run {run}</span>
      )}
    </>
  );
}

/** The rows as they are filtered and sorted, with every column. */
function Exports({ rows, columns }: { rows: ResultRow[]; columns: ResultColumn[] }): ReactNode {
  const title = useLive((state) => state.session.title);
  const save = useMutation({
    mutationFn: async (format: ResultFormat) => {
      const { resultsFile } = await loadScript(() => import("@/lib/client/inspector/result-files"));
      saveFile(await resultsFile(rows, columns, `${firstChars(title, 70)} results`, format));
    },
  });
  return (
    <>
      {(["csv", "xlsx", "json"] as const).map((format) => (
        <Button
          key={format}
          size="small"
          aria-label={`Export as ${format.toUpperCase()}`}
          onClick={() => save.mutate(format)}
        >
          <Download className="@max-md:hidden" />
          {format.toUpperCase()}
        </Button>
      ))}
      <ErrorMessage error={save.error} />
    </>
  );
}
