// The least that the fan-out can cost: `node:http`, and one `JSON.parse` for each chunk.
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { bareLoop, type Step } from "../workload/bare-loop";
import { compete } from "../workload/compete";

interface Delta {
  content?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

async function stream(url: string, body: object, onDelta: (delta: Delta) => void): Promise<void> {
  const sent = request(url, { method: "POST" }).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  let unfinished = "";
  response.setEncoding("utf8").on("data", (text: string) => {
    const lines = (unfinished + text).split("\n\n");
    unfinished = lines.pop()!;
    for (const line of lines) {
      if (line === "data: [DONE]") continue;
      const { choices } = JSON.parse(line.slice("data: ".length)) as {
        choices: { delta: Delta }[];
      };
      if (choices[0]) onDelta(choices[0].delta);
    }
  });
  await once(response, "end");
}

await compete(
  bareLoop(({ baseUrl }, prompt, tool) => {
    const messages: object[] = [{ role: "user", content: prompt }];
    const tools = [{ type: "function", function: { name: tool } }];
    return {
      async step(onText) {
        const step: Step = { text: "", calls: [] };
        const body = { model: "mock", stream: true, messages, tools };
        await stream(`${baseUrl}/chat/completions`, body, ({ content = "", tool_calls = [] }) => {
          step.text += content;
          onText(content);
          for (const { id, function: call } of tool_calls) {
            step.calls.push({ id, name: call.name, input: call.arguments });
          }
        });
        return step;
      },
      extend({ text, calls }, answers) {
        const tool_calls = calls.map(({ id, name, input }) => {
          return { id, type: "function", function: { name, arguments: input } };
        });
        messages.push({ role: "assistant", content: text, tool_calls });
        for (const [at, { id }] of calls.entries()) {
          messages.push({ role: "tool", tool_call_id: id, content: answers[at] });
        }
      },
    };
  }),
);
