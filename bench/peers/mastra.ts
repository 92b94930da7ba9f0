// A Mastra agent with a subagent, each with its memory on libSQL.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { LibSQLStore } from "@mastra/libsql";
import { Memory } from "@mastra/memory";
import { z } from "zod";
import { compete } from "../workload/compete";
import { promptFor } from "../workload/script";

/** A subagent's own event, which reaches its parent's stream as a tool's output. */
type Relayed = { type?: string; payload: { text: string } } | undefined;

await compete(async ({ children, baseUrl, databaseFile }, onChildText) => {
  const model = createOpenAICompatible({ baseURL: baseUrl, name: "mock" })("mock");
  const agentNamed = (name: string, settings: object): Agent =>
    new Agent({
      id: name,
      name,
      description: "Carries out one task.",
      instructions: "Carry out your task.",
      model,
      memory: new Memory(),
      ...settings,
    });
  const list_agents = createTool({
    id: "list_agents",
    description: "Lists agents.",
    inputSchema: z.object({}),
    execute: () => Promise.resolve("[]"),
  });
  const parent = agentNamed("parent", {
    agents: { worker: agentNamed("worker", { tools: { list_agents } }) },
    // By default only ten children would run at once.
    defaultOptions: { toolCallConcurrency: children },
  });
  const storage = new LibSQLStore({ id: "fan-out", url: `file:${databaseFile}` });
  const { fullStream } = await new Mastra({ storage, agents: { parent } })
    .getAgent("parent")
    .stream(promptFor(children), { memory: { resource: "person", thread: "fan-out" } });

  const said: string[] = [];
  for await (const event of fullStream) {
    if (event.type === "error") throw event.payload.error;
    if (event.type === "text-delta") said.push(event.payload.text);
    const relayed = event.type === "tool-output" ? (event.payload.output as Relayed) : undefined;
    if (relayed?.type === "text-delta") onChildText(relayed.payload.text);
  }
  return said.join("");
});
