import { SESSION_PARAMS } from "@/app/api/_http/contract";
import { download } from "@/app/api/_http/download";
import { route } from "@/app/api/_http/handler";

export const GET = route(
  {
    summary: "Download a tool's whole answer",
    params: { ...SESSION_PARAMS, callId: "The tool call's id." },
    serves: ["text/plain"],
  },
  async ({ skein, principal, params }) => {
    const text = await skein.sessions.toolOutput(principal, params.id, params.callId);
    return download(text, `output-${params.callId}.txt`, "text/plain; charset=utf-8");
  },
);
