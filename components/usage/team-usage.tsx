"use client";

import { ChartColumn } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ErrorMessage } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/section";
import { SelectField } from "@/components/ui/select-field";
import { Skeleton } from "@/components/ui/skeleton";
import { useUsageReport } from "@/lib/client/api/usage";
import { UsageChart, type UsageMeasure } from "./chart";
import { UsageShares, UsageTotals } from "./totals";

const PERIODS = { 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 365: "Last 365 days" };
const MEASURES = { cost: "Cost", tokens: "Tokens" };
const BOX = "card p-4";

export function TeamUsage(): ReactNode {
  const [days, setDays] = useState("30");
  const [chosen, setChosen] = useState<UsageMeasure | null>(null);
  const { data: report, error } = useUsageReport(Number(days));
  const measure = chosen ?? (report?.total.knownCost === 0 ? "tokens" : "cost");
  return (
    <Section
      title="Usage"
      text="Every chat's model calls, by day in UTC. A call counts for the owner of its chat, whoever wrote the message. Deleted chats still count."
    >
      <ErrorMessage error={error} />
      {!report && !error && <Skeleton label="Loading usage" bars={["h-16", "h-64"]} />}
      {report && (
        <div className="grid max-w-sm grid-cols-2 gap-4">
          <SelectField label="Period" options={PERIODS} value={days} onChange={setDays} />
          <SelectField label="Chart" options={MEASURES} value={measure} onChange={setChosen} />
        </div>
      )}
      {report?.total.calls === 0 && (
        <EmptyState
          icon={ChartColumn}
          heading="h2"
          title="No model calls"
          text="Nobody has used a model in this period."
        />
      )}
      {report && report.total.calls > 0 && (
        <>
          <div className={`flex flex-col gap-6 ${BOX}`}>
            <UsageTotals usage={report.total} />
            <UsageChart days={report.days} measure={measure} />
          </div>
          <div className={BOX}>
            <UsageShares
              heading="Chat owner"
              shares={report.people.map(({ id, name, usage }) => ({ key: id, name, usage }))}
            />
          </div>
          <div className={BOX}>
            <UsageShares
              heading="Model"
              shares={report.models.map(({ model, usage }) => ({ key: model, name: model, usage }))}
            />
          </div>
        </>
      )}
    </Section>
  );
}
