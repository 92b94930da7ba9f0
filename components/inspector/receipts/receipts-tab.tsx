import { CheckCheck } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { useInspectorLocation } from "@/lib/client/inspector/location";
import { createTextMatcher } from "@/lib/client/inspector/text-matcher";
import { useReceipts } from "@/lib/client/inspector/use-outcomes";
import { useLive } from "@/lib/client/live/use-live";
import type { Receipt } from "@/lib/domain/receipts";
import { statusAfter, type Card } from "@/lib/domain/session";
import { pluralize } from "@/lib/util/text";
import {
  ParameterSelect,
  Footer,
  Loading,
  NoMatch,
  LoadError,
  SearchField,
  Toolbar,
} from "../controls";
import { ChildCell, childColumnWidth, Table, type TableColumn } from "../table";
import { type ReceiptStage, RECEIPT_STAGES, StageTime } from "./stages";

type Row = Receipt & { card: Card };

const isNamed = createTextMatcher(({ label }: Card) => label);
const isUnread = ({ delivery, readAt }: Receipt): boolean =>
  delivery === "parent" && readAt === null;

const STAGE_COLUMNS = (Object.keys(RECEIPT_STAGES) as ReceiptStage[]).map(
  (stage): TableColumn<Row> => ({
    id: stage,
    name: RECEIPT_STAGES[stage],
    width: stage === "read" ? 156 : 116,
    draw: (row) => <StageTime receipt={row} stage={stage} />,
  }),
);

export function ReceiptsTab(): ReactNode {
  const { data, error, refetch } = useReceipts();
  return (
    <>
      <LoadError error={error} refetch={refetch} />
      {data ? <Receipts receipts={data.receipts} /> : !error && <Loading />}
    </>
  );
}

function Receipts({ receipts }: { receipts: Receipt[] }): ReactNode {
  const cards = useLive((state) => state.subtree.cards);
  const { get } = useInspectorLocation();
  if (receipts.length === 0) {
    return (
      <EmptyState
        icon={CheckCheck}
        title="No child has ended yet"
        text="Each ending leaves a receipt: when it finished, was delivered and was read."
      />
    );
  }
  const width = childColumnWidth(cards.values());
  const isFound = isNamed(get("q") ?? "");
  const rows = receipts.flatMap((receipt) => {
    const card = cards.get(receipt.childId);
    const isShown = card && isFound(card) && (get("status") !== "unread" || isUnread(receipt));
    return isShown ? { ...receipt, card } : [];
  });
  return (
    <>
      <Toolbar>
        <SearchField label="Search receipts" hint="Search" />
        <ParameterSelect
          label="Which receipts"
          parameter="status"
          options={[
            ["all", "All"],
            ["unread", "Not yet read"],
          ]}
        />
      </Toolbar>
      {rows.length === 0 ? (
        <NoMatch />
      ) : (
        <Table
          label="Table of receipts"
          columns={[
            { id: "child", name: "Child", width, draw: (row) => <Ending {...row} /> },
            ...STAGE_COLUMNS,
          ]}
          rows={rows}
          keyOf={({ activationId }) => activationId}
        />
      )}
      <Footer>
        {pluralize(rows.length, "ending")}, {rows.filter(isUnread).length} not yet read
      </Footer>
    </>
  );
}

/** It shows how this run ended, whatever the child has done since. */
function Ending({ card, stopReason, activationNumber }: Row): ReactNode {
  const status = statusAfter(stopReason);
  return (
    <ChildCell card={card} status={status}>
      <span className="sr-only">{status}</span>
      {card.activationNumber > 1 && (
        <span className="shrink-0 font-normal text-muted">run {activationNumber}</span>
      )}
    </ChildCell>
  );
}
