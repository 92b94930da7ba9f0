import { download } from "@/app/api/_http/download";
import { route } from "@/app/api/_http/handler";

export const GET = route<{ id: string; callId: string }>(async ({ skein, principal, params }) => {
  const text = await skein.files.output(principal, params.id, params.callId);
  return download(text, `output-${params.callId}.txt`, "text/plain; charset=utf-8");
});
