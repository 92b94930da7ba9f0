import type { Attempt } from "../attempt";
import { withPath } from "../endpoint";
import { exchange, type Network } from "../exchange";
import type { ModelReply } from "../model";
import { ReplyBuilder } from "./reply";
import { encodeRequest } from "./request";

export async function callChatCompletions(network: Network, attempt: Attempt): Promise<ModelReply> {
  const { endpoint, profile, listener, signal } = attempt;
  const { apiKey } = endpoint;
  const post = {
    url: withPath(endpoint.url, "/chat/completions"),
    headers: { ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: new TextEncoder().encode(encodeRequest(attempt)),
  };
  const reply = new ReplyBuilder(endpoint, profile.model, listener);
  await exchange(network, endpoint, post, reply, signal);
  return reply.build();
}
