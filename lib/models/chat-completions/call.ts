import type { ProtocolRequest } from "../attempt";
import { withPath } from "../endpoint";
import { sendModelRequest, type ModelNetwork } from "../exchange";
import type { ModelReply } from "../model";
import { CompletionReplyBuilder } from "./reply";
import { encodeRequest } from "./request";

export async function callChatCompletions(
  network: ModelNetwork,
  attempt: ProtocolRequest,
): Promise<ModelReply> {
  const { endpoint, profile, listener, signal } = attempt;
  const { apiKey } = endpoint;
  const post = {
    url: withPath(endpoint.url, "/chat/completions"),
    headers: { ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: new TextEncoder().encode(encodeRequest(attempt)),
  };
  const reply = new CompletionReplyBuilder(endpoint, profile.model, listener);
  await sendModelRequest(network, endpoint, post, reply, signal);
  return reply.build();
}
