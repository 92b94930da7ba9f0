import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EditorProps } from "@/components/resources/resource-section";
import { NO_AUTOCORRECT, TestableForm } from "@/components/resources/testable-form";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { request } from "@/lib/client/api/http";
import type { SearchEndpointView, WebSearchResult } from "@/lib/domain/web-search";

type Kind = SearchEndpointView["kind"];

export const SEARCH_SERVICES = {
  searxng: {
    name: "SearXNG",
    url: "",
    urlHint: "Its settings.yml must list json among search.formats.",
    keyHint: "Only if a proxy in front of it wants a bearer token.",
  },
  brave: {
    name: "Brave",
    url: "https://api.search.brave.com",
    urlHint: "Change it only to go through a gateway.",
    keyHint: "A key for the Brave Search API.",
  },
};

export function SearchForm({ existing, onClose }: EditorProps<SearchEndpointView>): ReactNode {
  const [kind, setKind] = useState<Kind>(existing?.kind ?? "searxng");
  const [url, setUrl] = useState(existing?.url ?? "");
  const [apiKey, setApiKey] = useState("");
  const keepsKey = existing?.hasKey === true && url === existing.url;
  const body = { kind, url, ...(apiKey && { apiKey }) };
  const choose = (chosen: Kind): void => {
    setKind(chosen);
    setUrl(chosen === existing?.kind ? existing.url : SEARCH_SERVICES[chosen].url);
    // One service's key must not be sent to another by oversight.
    setApiKey("");
  };
  return (
    <TestableForm
      title="Search endpoint"
      version={existing?.version}
      send={(version) => request("PUT /tools/search", { body: { ...body, version } })}
      test={() => request("POST /tools/search/test", { body })}
      outcome={({ results }) => <Found first={results[0]} />}
      onSaved={onClose}
      onCancel={onClose}
    >
      <div role="radiogroup" aria-label="Service" className="flex gap-5">
        {(["searxng", "brave"] as const).map((one) => (
          <label key={one} className="flex min-h-7 items-center gap-2 font-medium">
            <input
              type="radio"
              name="service"
              className="size-4 accent-accent"
              checked={one === kind}
              onChange={() => choose(one)}
            />
            {SEARCH_SERVICES[one].name}
          </label>
        ))}
      </div>
      <Field
        label="Address"
        hint={SEARCH_SERVICES[kind].urlHint}
        placeholder="https://search.example.com"
        type="url"
        required
        {...NO_AUTOCORRECT}
        value={url}
        onChange={(event) => setUrl(event.target.value)}
      />
      <Field
        label="API key"
        hint={keepsKey ? "Leave it empty to keep the stored key." : SEARCH_SERVICES[kind].keyHint}
        type="password"
        autoComplete="new-password"
        required={kind === "brave" && !keepsKey}
        value={apiKey}
        onChange={(event) => setApiKey(event.target.value)}
      />
    </TestableForm>
  );
}

function Found({ first }: { first: WebSearchResult | undefined }): ReactNode {
  return first ? (
    <Callout tone="good" icon={CircleCheck}>
      It works. A test search found “{first.title || first.url}”.
    </Callout>
  ) : (
    <Callout tone="warn" icon={CircleAlert}>
      It answers, but a test search found nothing.
    </Callout>
  );
}
