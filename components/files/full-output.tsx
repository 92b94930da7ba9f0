import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { withQueryClient } from "@/components/shell/query-provider";
import { ButtonAnchor } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { Sheet } from "@/components/ui/popups/sheet";
import type { AnchorProps } from "@/components/ui/popups/use-popup";
import { Skeleton } from "@/components/ui/skeleton";
import { apiUrl } from "@/lib/api-client/endpoint";
import { requestBytes } from "@/lib/client/api/http";
import { useLive } from "@/lib/client/live/use-live";
import type { ToolCallPart } from "@/lib/domain/message";

const ENDPOINT = "GET /sessions/{id}/outputs/{callId}";

/** Blocks that end with a line where they can. The browser lays out only those in view. */
const BLOCK = /[^]{1,10000}$|[^]{1,10000}\n|[^]{1,10000}/gu;

/** All of a tool's answer, of which the conversation holds only the opening. */
export const FullOutput = withQueryClient(function FullOutput({
  call,
  ...popup
}: { call: ToolCallPart } & AnchorProps): ReactNode {
  const sessionId = useLive((state) => state.session.id);
  const params = { id: sessionId, callId: call.id };
  const { data, error } = useQuery({
    queryKey: ["output", params],
    queryFn: async () => new TextDecoder().decode(await requestBytes(ENDPOINT, { params })),
    staleTime: Infinity,
    gcTime: 0,
  });
  const blocks = useMemo(() => data?.match(BLOCK), [data]);
  const title = `The answer of ${call.name}`;
  const header = (
    <>
      <h2 className="me-auto truncate font-semibold">{title}</h2>
      <ButtonAnchor size="small" href={apiUrl(ENDPOINT, { params })} download>
        <Download />
        Download
      </ButtonAnchor>
    </>
  );
  return (
    <Sheet label={title} header={header} {...popup}>
      <div className="min-h-0 flex-1 overflow-y-auto p-4" {...KEYBOARD_SCROLL_PROPS}>
        <ErrorMessage error={error} />
        {!data && !error && (
          <Skeleton label="Loading the answer" bars={["h-4 w-2/3", "h-4 w-1/2"]} />
        )}
        {blocks?.map((block, at) => (
          <pre
            key={at}
            className="text-xs/5 whitespace-pre-wrap wrap-anywhere [contain-intrinsic-height:auto_4000px] [content-visibility:auto]"
          >
            {block}
          </pre>
        ))}
      </div>
    </Sheet>
  );
});
