import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { EditTask } from "@/components/rows/edit-task";
import { RunState } from "@/components/rows/run-state";
import { useShell } from "@/components/shell/shell-context";
import { EmptyState } from "@/components/ui/empty-state";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { useChosenRows } from "@/lib/client/rows/use-chosen-rows";
import { useLongestCells } from "@/lib/client/rows/use-longest-cells";
import { hasRest, type RowFilter, useLiveRows, useRunDetails } from "@/lib/client/rows/use-run";
import { formatExactCount } from "@/lib/client/text/format";
import { namedColumns } from "@/lib/domain/row-task";
import type { RowsRunDetails } from "@/lib/domain/rows";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import {
  ClearFilter,
  Footer,
  Loading,
  LoadError,
  ParameterSelect,
  SearchField,
  Toolbar,
} from "../controls";
import { HaltReason } from "../overview/run-status";
import { MAX_DRAWN_COLUMNS, Table } from "../table";
import { OddRows } from "./odd-rows";
import { RowActions } from "./row-actions";
import { runColumns } from "./run-columns";

const FILTERS = { completed: "Completed", failed: "Failed", cancelled: "Cancelled" };
type Filter = keyof typeof FILTERS;

const FEW_COLUMNS = 4;

/** A wide sheet shows at first only its first column and those that the task names. */
function usedColumns({ task = "", columns }: RowsRunDetails): number[] {
  const named = new Set([0, ...namedColumns(task, columns)]);
  return [...columns.keys()].filter((at) => columns.length <= FEW_COLUMNS || named.has(at));
}

/** A run over rows: how it stands, and its input beside its output. */
export function RunResults({ run }: { run: RowsRunCard }): ReactNode {
  const { data, error, refetch } = useRunDetails(run);
  const { get } = useInspectorLocation();
  const status = (Object.keys(FILTERS) as Filter[]).find((name) => name === get("status"));
  const q = get("q") ?? undefined;
  const filters = (Object.keys(FILTERS) as Filter[]).map((name): [string, string] => [
    name,
    `${FILTERS[name]} (${formatExactCount(run[name] ?? 0)})`,
  ]);
  return (
    <>
      <div className="max-h-1/2 shrink-0 overflow-y-auto border-b bg-panel/60">
        <div className="flex flex-col gap-2 px-3 py-2">
          <RunState run={run}>
            {data && run.status !== "running" && !hasRest(run) && (
              <EditTask run={run} details={data} size="small" />
            )}
            <OddRows callId={run.callId} />
          </RunState>
        </div>
        <HaltReason />
      </div>
      <Toolbar>
        <SearchField label="Search rows" hint="Search" />
        <ParameterSelect
          label="Rows to show"
          parameter="status"
          options={[["", "All rows"], ...filters]}
        />
        {data && usedColumns(data).length < data.columns.length && (
          <ParameterSelect
            label="Columns to show"
            parameter="columns"
            options={[
              ["", "Used columns"],
              ["all", "All columns"],
            ]}
          />
        )}
      </Toolbar>
      <LoadError error={error} refetch={refetch} />
      {data ? (
        <Rows key={`${status} ${q}`} run={run} details={data} status={status} q={q} />
      ) : (
        !error && <Loading />
      )}
    </>
  );
}

interface RowsProps extends RowFilter {
  run: RowsRunCard;
  details: RowsRunDetails;
}

function Rows({ run, details, ...filter }: RowsProps): ReactNode {
  const { canWrite } = useShell();
  const showsAll = useInspectorLocation().get("columns") === "all";
  const { page, error, refetch, startsAt, onScroll } = useLiveRows(run, filter);
  const choice = useChosenRows(run.callId);
  const { chosen, setChosen } = choice;
  const longest = useLongestCells(page?.rows);

  const { columns: names, fields } = details;
  const hasErrors = run.failed > 0 || Boolean(run.cancelled);
  const opensAtError = filter.status === "failed";
  const inputs = useMemo(
    () =>
      (showsAll ? [...details.columns.keys()] : usedColumns(details)).slice(0, MAX_DRAWN_COLUMNS),
    [details, showsAll],
  );
  const columns = useMemo(
    () =>
      runColumns({
        names,
        inputs,
        fields: fields.slice(0, MAX_DRAWN_COLUMNS),
        longest,
        hasErrors,
        opensAtError,
        choice: canWrite ? choice : undefined,
      }),
    [names, inputs, fields, longest, hasErrors, opensAtError, canWrite, choice],
  );
  if (!page) return error ? <LoadError error={error} refetch={refetch} /> : <Loading />;
  const hidden = names.length - inputs.length + Math.max(0, fields.length - MAX_DRAWN_COLUMNS);

  return (
    <>
      <LoadError error={error} refetch={refetch} />
      {page.total === 0 ? (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          text="No row fits this search and filter."
        >
          <ClearFilter />
        </EmptyState>
      ) : (
        <Table
          label="Table of rows"
          columns={columns}
          rows={page.rows}
          keyOf={({ number }) => String(number)}
          page={{ ...page, startsAt, onScroll }}
        />
      )}
      <Footer
        action={
          canWrite && <RowActions run={run} chosen={chosen} onClear={() => setChosen(new Map())} />
        }
      >
        {chosen.size > 0 ? `${formatExactCount(chosen.size)} chosen` : pluralize(page.total, "row")}
        {chosen.size === 0 && hidden > 0 && `. The output has ${pluralize(hidden, "more column")}.`}
        {names.length === 0 && ". This link does not show the input."}
      </Footer>
    </>
  );
}
