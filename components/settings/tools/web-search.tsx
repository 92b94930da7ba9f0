import { Info, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Confirm } from "@/components/ui/popups";
import { QueryList, ListRow } from "@/components/ui/query-list";
import { Section } from "@/components/ui/section";
import { useRemoveWebSearch } from "@/lib/client/api/tools";
import type { SearchEndpointView, ToolSettings } from "@/lib/domain/web-search";
import { SEARCH_SERVICES, SearchForm } from "./search-form";

export function WebSearch({ endpoint, byProvider }: ToolSettings["search"]): ReactNode {
  const [editing, setEditing] = useState(false);
  return (
    <Section
      title="Web search"
      text="Agents search through a SearXNG or Brave endpoint. Without one, they use their model provider’s own search, if it has one."
    >
      {endpoint ? (
        <QueryList label="Search endpoint" query={{ data: [endpoint], error: null }}>
          {(one) => <Endpoint key={one.url} endpoint={one} onEdit={() => setEditing(true)} />}
        </QueryList>
      ) : (
        <Callout tone="plain" icon={Info}>
          {byProvider
            ? "The default model searches through its provider. Models that cannot are not offered web search."
            : "Web search is not offered: no endpoint is set, and the default model has no search of its own."}
        </Callout>
      )}
      {editing && <SearchForm existing={endpoint} onClose={() => setEditing(false)} />}
      {!editing && !endpoint && (
        <Button className="self-start" onClick={() => setEditing(true)}>
          <Plus />
          Set a search endpoint
        </Button>
      )}
    </Section>
  );
}

function Endpoint(props: { endpoint: SearchEndpointView; onEdit: () => void }): ReactNode {
  const { kind, url, hasKey } = props.endpoint;
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveWebSearch();
  return (
    <ListRow
      title={SEARCH_SERVICES[kind].name}
      facts={`${url} · ${hasKey ? "Key stored" : "No key"}`}
    >
      <IconButton icon={Pencil} label="Edit the search endpoint" onClick={props.onEdit} />
      <IconButton
        icon={Trash2}
        label="Remove the search endpoint"
        onClick={() => setRemoving(true)}
      />
      {removing && (
        <Confirm
          title="Remove the search endpoint?"
          text="Its key will be forgotten. Only models with a search of their own will be able to search."
          verb="Remove"
          action={remove}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}
