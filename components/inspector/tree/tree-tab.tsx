import { type ReactNode, useMemo, useState } from "react";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { TREE_ORDERS, type TreeOrder, treeRows } from "@/lib/client/inspector/tree-rows";
import { useDescendants } from "@/lib/client/inspector/use-outcomes";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { pluralize } from "@/lib/util/text";
import {
  ParameterSelect,
  Footer,
  NoChildren,
  NoMatch,
  SearchField,
  ClearFilter,
  Toolbar,
} from "../controls";
import { ChildPane } from "./child-pane";
import { TreeView } from "./tree-view";

const NONE: ReadonlySet<string> = new Set();

/** The tree, and next to it the selected child. Where only one fits, the child is shown. */
export function TreeTab(): ReactNode {
  const live = useLiveSession();
  const descendants = useDescendants();
  const rootId = useLive((state) => state.session.id);
  const { childId, get } = useInspectorLocation();
  const [status, cause, query] = [get("status"), get("cause"), get("q") ?? ""];
  const order =
    (Object.keys(TREE_ORDERS) as TreeOrder[]).find((one) => one === get("sort")) ?? "created";
  // What was collapsed under one filter must not hide the matches of the next.
  const view = JSON.stringify([status, cause, query, order]);
  const [folds, setFolds] = useState({ view, collapsed: NONE });
  const collapsed = folds.view === view ? folds.collapsed : NONE;
  const rows = useMemo(() => {
    const filter = { status, cause, query };
    return treeRows(descendants, { rootId, filter, order, collapsed, now: live.get().now });
  }, [descendants, rootId, status, cause, query, order, collapsed, live]);
  if (descendants.length === 0) return <NoChildren />;

  const selected = descendants.find(({ id }) => id === childId);
  const isFiltered = status !== null || cause !== null || query !== "";
  const expand = (id: string, isExpanded: boolean): void => {
    const next = new Set(collapsed);
    next[isExpanded ? "delete" : "add"](id);
    setFolds({ view, collapsed: next });
  };

  return (
    <div className="flex min-h-0 flex-1">
      <div
        className={`flex min-w-0 flex-col ${selected ? "w-[42%] max-w-2xl shrink-0 border-e @max-xl:hidden" : "flex-1"}`}
      >
        <Toolbar>
          <SearchField label="Search children" hint="Search" />
          <ParameterSelect label="Order" parameter="sort" options={Object.entries(TREE_ORDERS)} />
        </Toolbar>

        {rows.length > 0 ? (
          <TreeView key={view} rows={rows} selectedId={selected?.id} onExpand={expand} />
        ) : (
          <NoMatch />
        )}
        {isFiltered && rows.length > 0 && (
          <Footer action={<ClearFilter variant="ghost" size="small" />}>
            {pluralize(rows.filter(({ isMatch }) => isMatch).length, "match", "matches")}
          </Footer>
        )}
      </div>
      {selected && <ChildPane key={selected.id} card={selected} />}
    </div>
  );
}
