import { text as readText } from "node:stream/consumers";
import { VENDORS, type Speech } from "../../models/vendors";
import { site } from "../../site";

/** Codex reads only whole items. */
function responsesFrames({ text, calls = [] }: Speech) {
  const items = [
    ...(text
      ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }]
      : []),
    ...calls.map(([name, args]) => ({
      type: "function_call",
      call_id: "call_0",
      name,
      arguments: JSON.stringify(args),
    })),
  ];
  const usage = { input_tokens: 1_000, output_tokens: 100, total_tokens: 1_100 };
  return [
    { type: "response.created", response: { id: "resp" } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: "resp", usage } },
  ];
}

const FRAMES: Record<string, (speech: Speech) => any[]> = {
  "/v1/responses": responsesFrames,
  "/v1/messages": (speech) => VENDORS.anthropic.frames(speech),
  "/v1/chat/completions": (speech) => VENDORS["chat-completions"].frames(speech),
};

/**
 * A model of all three protocols on loopback. It is also the programs' proxy, which forwards
 * nothing, so that whatever they try to reach elsewhere ends up in `strays`.
 */
export async function startEndpoints(script: (body: string) => Speech) {
  const strays: string[] = [];
  const { server, url: origin } = await site((incoming, response) => {
    void readText(incoming).then(
      (body) => {
        const frames = FRAMES[incoming.url!.split("?")[0]!];
        if (!incoming.url!.startsWith("/")) strays.push(incoming.url!);
        if (!frames) return void response.writeHead(404).end();
        response.writeHead(200, { "content-type": "text/event-stream" });
        for (const frame of frames(script(body))) {
          if (frame.type) response.write(`event: ${frame.type}\n`);
          response.write(`data: ${typeof frame === "string" ? frame : JSON.stringify(frame)}\n\n`);
        }
        response.end();
      },
      () => {},
    );
  });
  server.on("connect", ({ url }, socket) => {
    strays.push(url!);
    socket.destroy();
  });
  const env = { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: "127.0.0.1" };
  return { origin, env, strays };
}
