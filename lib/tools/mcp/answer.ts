import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import type { ToolAnswer } from "@/lib/agent/conversation";
import { redactError, redactSecrets } from "./secrets";
import type { McpServerSpec } from "./server-spec";

/** A server's result as text. What is not text is named. */
export function toToolAnswer(result: CallToolResult, spec: McpServerSpec): ToolAnswer {
  const { content, structuredContent, isError } = result;
  const parts = content.map(textOf);
  // A server is meant to repeat its structured result as text, but need not.
  if (structuredContent && !content.some(({ type }) => type === "text")) {
    parts.push(JSON.stringify(structuredContent));
  }
  const text = parts.join("\n\n") || "The tool answered with nothing.";
  return { text: (isError ? redactError : redactSecrets)(text, spec), isError };
}

function textOf(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `[Resource ${block.name}: ${block.uri}]`;
  if (block.type !== "resource") return `[${block.mimeType}, not shown]`;
  const { resource } = block;
  return "text" in resource ? resource.text : `[Binary resource ${resource.uri}, not shown]`;
}
