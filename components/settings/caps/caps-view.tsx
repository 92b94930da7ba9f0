"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { useShell } from "@/components/shell/shell-context";
import { Badge } from "@/components/ui/badge";
import { ErrorMessage } from "@/components/ui/callout";
import { ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { Skeleton } from "@/components/ui/skeleton";
import { request } from "@/lib/client/api/http";
import { resourceQuery } from "@/lib/client/api/resource";
import { formatExactCount, formatTime } from "@/lib/client/text/format";
import type { Cap, CapList, TeamCap } from "@/lib/domain/caps";
import { OPERATOR } from "@/lib/domain/principal";
import { formatLimitDollars } from "@/lib/domain/usage";
import { CapForm } from "./cap-form";
import { CapMeters } from "./meters";

/** What has been spent changes with every model call. */
const REFRESH = { staleTime: 0, refetchInterval: 15_000 };

const whenItResets = ({ resetsAt }: Cap): string =>
  `Starts again on ${formatTime(resetsAt)}, your time.`;

export function CapsView(): ReactNode {
  const { principal } = useShell();
  const { data, error } = useQuery({ ...resourceQuery("GET /caps"), ...REFRESH });
  const own = data?.people.find(({ id }) => id === principal.id);
  return (
    <>
      <Section
        title="Your daily cap"
        text="What the chats that you own may spend in a day, which ends at midnight UTC. At the cap their work pauses until the next day, or until an admin raises it."
      >
        <ErrorMessage error={error} />
        {!data && !error && <Skeleton label="Loading your cap" bars={["h-28"]} />}
        {own && (
          <ul className="card">
            <CapRow title="Today" facts={whenItResets(own)} cap={own} />
          </ul>
        )}
      </Section>
      {data?.team && <MonthlyCap cap={data.team} />}
      {data?.team && <DailyCaps {...data} />}
    </>
  );
}

function MonthlyCap({ cap }: { cap: TeamCap }): ReactNode {
  return (
    <ResourceSection
      title="The team's monthly cap"
      text="What all chats together may spend in a calendar month, in UTC. At the cap everyone's work pauses."
      items={[cap]}
      nameOf={() => "the monthly cap"}
      editVerb="Set"
      row={(_, buttons) => (
        <CapRow key="month" title="This month" facts={whenItResets(cap)} cap={cap}>
          {buttons}
        </CapRow>
      )}
      form={({ existing = cap, onClose }) => (
        <CapForm
          title="Monthly cap of the team"
          limit={existing.limit}
          version={existing.version}
          save={(body) => request("PUT /caps/team", { body })}
          remove={(query) => request("DELETE /caps/team", { query })}
          onClose={onClose}
        />
      )}
    />
  );
}

function DailyCaps({ people, defaults }: CapList): ReactNode {
  return (
    <ResourceSection
      title="Everyone's daily caps"
      text={`The default is ${formatLimitDollars(defaults.usd)} or ${formatExactCount(defaults.tokens)} tokens, whichever comes first. Only calls with a known price count as cost.`}
      items={people}
      nameOf={({ name }) => `the cap of ${name}`}
      editVerb="Set"
      row={(one, buttons) => (
        <CapRow
          key={one.id}
          title={
            <>
              {one.name} {one.override && <Badge>Set by an admin</Badge>}
            </>
          }
          facts={
            one.id === OPERATOR.id
              ? "Not a person. It owns the chats that are started with the server's own API key."
              : undefined
          }
          cap={one}
        >
          {buttons}
        </CapRow>
      )}
      form={({ existing, onClose }) =>
        existing && (
          <CapForm
            title={`Daily cap of ${existing.name}`}
            limit={existing.override}
            version={existing.version}
            defaults={defaults}
            save={(body) => request("PUT /caps/people/{id}", { params: { id: existing.id }, body })}
            remove={(query) =>
              request("DELETE /caps/people/{id}", { params: { id: existing.id }, query })
            }
            onClose={onClose}
          />
        )
      }
    />
  );
}

interface CapRowProps {
  title: ReactNode;
  facts?: string;
  cap: Cap;
  children?: ReactNode;
}

function CapRow({ title, facts, cap, children }: CapRowProps): ReactNode {
  return (
    <ListRow title={title} facts={facts} below={<CapMeters cap={cap} />}>
      {children}
    </ListRow>
  );
}
