// deepagents, with its `task` tool and LangGraph's SQLite checkpointer.
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { createDeepAgent } from "deepagents";
import { tool } from "langchain";
import { z } from "zod";
import { compete } from "../workload/compete";
import { promptFor } from "../workload/script";

await compete(async ({ children, baseUrl, databaseFile }, onChildText) => {
  const worker = {
    name: "worker",
    description: "Carries out one task.",
    systemPrompt: "Carry out your task.",
    tools: [
      tool(() => "[]", { name: "list_agents", description: "Lists agents.", schema: z.object({}) }),
    ],
  };
  const parent = createDeepAgent({
    subagents: [worker],
    checkpointer: SqliteSaver.fromConnString(databaseFile),
    model: new ChatOpenAI({
      configuration: { baseURL: baseUrl },
      apiKey: "mock",
      model: "mock",
      useResponsesApi: false,
    }),
  });
  const events = await parent.stream(
    { messages: [{ role: "user", content: promptFor(children) }] },
    { streamMode: "messages", subgraphs: true, configurable: { thread_id: "fan-out" } },
  );

  const said: string[] = [];
  for await (const [[graph], [{ type, text }]] of events) {
    // A child's graph runs inside its parent's node for tools.
    const isChild = graph?.startsWith("tools:");
    if (type === "ai" && isChild) onChildText(text);
    else if (type === "ai") said.push(text);
  }
  return said.join("");
});
