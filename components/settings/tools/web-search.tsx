import type { ReactNode } from "react";
import { ResourceSection } from "@/components/resources/resource-section";
import { ListRow } from "@/components/ui/query-list";
import { request } from "@/lib/client/api/http";
import type { ToolSettings } from "@/lib/domain/web-search";
import { SEARCH_SERVICES, SearchForm } from "./search-form";

export function WebSearch({ endpoint, byProvider }: ToolSettings["search"]): ReactNode {
  return (
    <ResourceSection
      title="Web search"
      text="Agents search through a SearXNG or Brave endpoint. Without one, they use their model provider’s own search, if it has one."
      label="Search endpoint"
      items={endpoint ? [endpoint] : []}
      empty={
        byProvider
          ? "The default model searches through its provider. Models that cannot are not offered web search."
          : "Web search is not offered: no endpoint is set, and the default model has no search of its own."
      }
      nameOf={() => "the search endpoint"}
      row={({ kind, url, hasKey }, buttons) => (
        <ListRow
          key={url}
          title={SEARCH_SERVICES[kind].name}
          facts={`${url} · ${hasKey ? "Key stored" : "No key"}`}
        >
          {buttons}
        </ListRow>
      )}
      removal={({ version }) => ({
        verb: "Remove",
        what: "the search endpoint",
        text: "Its key will be forgotten. Only models with a search of their own will be able to search.",
        send: () => request("DELETE /tools/search", { query: { version } }),
      })}
      add={!endpoint && "Set a search endpoint"}
      form={(editor) => <SearchForm {...editor} />}
    />
  );
}
