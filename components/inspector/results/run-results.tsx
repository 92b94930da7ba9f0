import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { EditTask } from "@/components/rows/edit-task";
import { RunState } from "@/components/rows/run-state";
import { useShell } from "@/components/shell/shell-context";
import { EmptyState } from "@/components/ui/empty-state";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { useChosenRows } from "@/lib/client/rows/use-chosen-rows";
import { useLongestCells } from "@/lib/client/rows/use-longest-cells";
import { hasRest, useLiveRows, useRunDetails } from "@/lib/client/rows/use-run";
import { formatExactCount } from "@/lib/client/text/format";
import { namedColumns } from "@/lib/domain/row-task";
import type { RowsRunDetails } from "@/lib/domain/rows";
import type { RowsRunCard } from "@/lib/domain/workflows";
import { pluralize } from "@/lib/util/text";
import { ClearFilter, Footer, Loading, LoadError, ParameterSelect } from "../controls";
import { HaltReason } from "../overview/run-status";
import { MAX_DRAWN_COLUMNS, Table } from "../table";
import { RowActions } from "./row-actions";
import { runColumns } from "./run-columns";

const FILTERS = { completed: "Completed", failed: "Failed", cancelled: "Cancelled" };
type Filter = keyof typeof FILTERS;

/** A wider sheet shows at first only its first column and those that the task names. */
const FEW_COLUMNS = 4;

/** A run over rows: how it stands, and its input beside its output. */
export function RunResults({ run }: { run: RowsRunCard }): ReactNode {
  const { data, error, refetch } = useRunDetails(run);
  const { get } = useInspectorLocation();
  const status = (Object.keys(FILTERS) as Filter[]).find((name) => name === get("status"));
  const filters = (Object.keys(FILTERS) as Filter[]).map((name): [string, string] => [
    name,
    `${FILTERS[name]} (${formatExactCount(run[name] ?? 0)})`,
  ]);
  return (
    <>
      <div className="max-h-1/2 shrink-0 overflow-y-auto border-b bg-panel/60">
        <div className="flex flex-col gap-2 px-3 py-2">
          <RunState run={run}>
            <ParameterSelect
              label="Rows to show"
              parameter="status"
              options={[["", "All rows"], ...filters]}
            />
            {data && data.columns.length > FEW_COLUMNS && (
              <ParameterSelect
                label="Columns to show"
                parameter="columns"
                options={[
                  ["", "Used columns"],
                  ["all", "All columns"],
                ]}
              />
            )}
            {data && run.status !== "running" && !hasRest(run) && (
              <EditTask run={run} details={data} size="small" />
            )}
          </RunState>
        </div>
        <HaltReason />
      </div>
      <LoadError error={error} refetch={refetch} />
      {data ? (
        <Rows key={status} run={run} details={data} status={status} />
      ) : (
        !error && <Loading />
      )}
    </>
  );
}

interface RowsProps {
  run: RowsRunCard;
  details: RowsRunDetails;
  status: Filter | undefined;
}

function Rows({ run, details, status }: RowsProps): ReactNode {
  const { canWrite } = useShell();
  const showsAll = useInspectorLocation().get("columns") === "all";
  const { page, error, refetch, startsAt, onScroll } = useLiveRows(run, status);
  const choice = useChosenRows(run.callId);
  const { chosen, setChosen } = choice;
  const longest = useLongestCells(page?.rows);

  const { task = "", columns: names, fields } = details;
  const hasErrors = run.failed > 0 || Boolean(run.cancelled);
  const inputs = useMemo(() => {
    const named = new Set([0, ...namedColumns(task, names)]);
    const all = [...names.keys()];
    const wanted = showsAll || all.length <= FEW_COLUMNS ? all : all.filter((at) => named.has(at));
    return wanted.slice(0, MAX_DRAWN_COLUMNS);
  }, [task, names, showsAll]);
  const columns = useMemo(
    () =>
      runColumns({
        names,
        inputs,
        fields: fields.slice(0, MAX_DRAWN_COLUMNS),
        longest,
        hasErrors,
        choice: canWrite ? choice : undefined,
      }),
    [names, inputs, fields, longest, hasErrors, canWrite, choice],
  );
  if (!page) return error ? <LoadError error={error} refetch={refetch} /> : <Loading />;
  const hidden = names.length - inputs.length + Math.max(0, fields.length - MAX_DRAWN_COLUMNS);

  return (
    <>
      <LoadError error={error} refetch={refetch} />
      {page.total === 0 ? (
        <EmptyState icon={SearchX} title="Nothing matches" text="No row has this status.">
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
