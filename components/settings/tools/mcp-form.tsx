import { CircleCheck, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EditorProps } from "@/components/resources/resource-section";
import { NO_AUTOCORRECT, TestableForm } from "@/components/resources/testable-form";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { INPUT_CLASSES, Field } from "@/components/ui/field";
import { SteadyButton } from "@/components/ui/steady-button";
import { request } from "@/lib/client/api/http";
import type { McpServerView } from "@/lib/domain/mcp";
import { pluralize } from "@/lib/util/text";
import { ToolList } from "./tool-list";

type Header = [name: string, value: string];

interface Props extends EditorProps<McpServerView> {
  servers: McpServerView[];
}

export function McpForm({ existing, servers, onClose }: Props): ReactNode {
  const [name, setName] = useState(existing?.name ?? "");
  const [url, setUrl] = useState(existing?.url ?? "");
  const [entered, setEntered] = useState<Header[]>();
  const stored = existing?.headerNames ?? [];
  const keepsHeaders = !entered && stored.length > 0 && url === existing?.url;
  const headers = entered ?? stored.map((header): Header => [header, ""]);
  const params = { name: name.trim() };
  const body = { url, ...(!keepsHeaders && { headers: Object.fromEntries(headers) }) };
  const replaced = existing ? undefined : servers.find((one) => one.name === params.name);
  return (
    <TestableForm
      title={existing ? `Edit ${name}` : "Add an MCP server"}
      version={(existing ?? replaced)?.version}
      send={(version) => request("PUT /tools/mcp/{name}", { params, body: { ...body, version } })}
      test={() => request("POST /tools/mcp/{name}/test", { params, body })}
      outcome={({ tools }) => (
        <>
          <Callout tone="good" icon={CircleCheck}>
            It works, and offers {pluralize(tools.length, "tool")}.
          </Callout>
          <div className="max-h-60 overflow-y-auto rounded-lg border bg-panel p-3">
            <ToolList tools={tools} />
          </div>
        </>
      )}
      onSaved={onClose}
      onCancel={onClose}
    >
      <div className="grid gap-4 md:grid-cols-[1fr_2fr]">
        <Field
          label="Name"
          hint={
            replaced ? "Saving replaces the server with this name." : "Part of its tools’ names."
          }
          required
          disabled={existing !== undefined}
          {...NO_AUTOCORRECT}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Field
          label="Address"
          hint="Its streamable HTTP endpoint."
          placeholder="https://example.com/mcp"
          type="url"
          required
          {...NO_AUTOCORRECT}
          value={url}
          onChange={(event) => setUrl(event.target.value)}
        />
      </div>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="font-medium">Headers</legend>
        <p className="text-xs text-muted">
          {keepsHeaders
            ? `Stored and kept: ${stored.join(", ")}.`
            : "Put keys here. They are encrypted on the server and never sent back to a browser."}
        </p>
        {keepsHeaders ? (
          <Button size="small" className="self-start" onClick={() => setEntered(headers)}>
            Replace headers
          </Button>
        ) : (
          <HeaderRows headers={headers} onChange={setEntered} />
        )}
      </fieldset>
    </TestableForm>
  );
}

function HeaderRows(props: { headers: Header[]; onChange: (all: Header[]) => void }): ReactNode {
  const { headers, onChange } = props;
  const add = (): void => onChange([...headers, [headers.length > 0 ? "" : "Authorization", ""]]);
  return (
    <>
      {headers.map(([name, value], at) => (
        <div key={at} className="grid grid-cols-[1fr_1fr_auto] items-center gap-2">
          <input
            aria-label={`Name of header ${at + 1}`}
            placeholder="Name"
            required
            {...NO_AUTOCORRECT}
            className={INPUT_CLASSES}
            value={name}
            onChange={(event) => onChange(headers.with(at, [event.target.value.trim(), value]))}
          />
          <input
            aria-label={`Value of header ${at + 1}`}
            placeholder={name === "Authorization" ? "Bearer …" : "Value"}
            type="password"
            autoComplete="new-password"
            required
            className={INPUT_CLASSES}
            value={value}
            onChange={(event) => onChange(headers.with(at, [name, event.target.value]))}
          />
          <SteadyButton
            variant="ghost"
            size="icon"
            aria-label={`Remove header ${at + 1}`}
            onClick={() => onChange(headers.toSpliced(at, 1))}
          >
            <X />
          </SteadyButton>
        </div>
      ))}
      <Button size="small" className="self-start" onClick={add}>
        <Plus />
        Add a header
      </Button>
    </>
  );
}
