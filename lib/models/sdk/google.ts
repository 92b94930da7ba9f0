import { createGoogleGenerativeAI, type GoogleGenerativeAIProviderOptions } from "@ai-sdk/google";
import { isJsonObject, type Json, type JsonObject } from "@/lib/util/json";
import type { SdkDialect, CallSettings } from "./dialect";

const BUDGET_TOKENS = { low: 1_024, medium: 8_192, high: 24_576 };

export const dialect: SdkDialect = {
  versionPath: "/v1beta",
  webSearch: { type: "provider", id: "google.google_search", name: "web_search", args: {} },
  needsSourceList: true,
  model: (access, modelId) => createGoogleGenerativeAI(access)(modelId),
  options: (prompt, settings) => ({ prompt, providerOptions: { google: thinkingFor(settings) } }),
  classifyEnd({ candidates, promptFeedback }) {
    const [candidate] = [candidates].flat();
    const hasEnded = isJsonObject(candidate) && candidate.finishReason;
    return hasEnded || (isJsonObject(promptFeedback) && promptFeedback.blockReason)
      ? "whole"
      : undefined;
  },
  findDelta({ candidates, promptFeedback, usageMetadata }) {
    const content = soleObjectIn(candidates, ["content", "index"])?.content;
    const part = isJsonObject(content) && soleObjectIn(content.parts, ["text", "thought"]);
    if (!part || promptFeedback) return undefined;
    // Usage is a running total, so a later one replaces it.
    return { block: `${part.thought === true} ${!usageMetadata}`, holder: part, field: "text" };
  },
  // The package converts to OpenAPI's subset, which has no bounds and no object of any shape.
  declareTools(body, tools) {
    if (tools.length === 0) return body;
    // It writes the tools after the conversation, which need not be parsed again.
    const at = body.lastIndexOf('"tools":[');
    const rest = JSON.parse(`{${body.slice(at)}`) as { tools: JsonObject[] };
    const declared = rest.tools.find((tool) => tool.functionDeclarations);
    if (!declared) return body;
    declared.functionDeclarations = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: parameters,
    }));
    return body.slice(0, at) + JSON.stringify(rest).slice("{".length);
  },
};

/** The one object of a list, unless it has more than these fields, such as a signature or sources. */
function soleObjectIn(list: Json | undefined, fields: string[]): JsonObject | undefined {
  const sole = Array.isArray(list) && list.length === 1 ? list[0] : undefined;
  const isPlain = isJsonObject(sole) && Object.keys(sole).every((key) => fields.includes(key));
  return isPlain ? sole : undefined;
}

function thinkingFor({ modelId, effort, quirks }: CallSettings): GoogleGenerativeAIProviderOptions {
  if (quirks.has("no-effort")) return {};
  const depth = modelId.includes("gemini-2")
    ? { thinkingBudget: effort && BUDGET_TOKENS[effort] }
    : { thinkingLevel: effort };
  return { thinkingConfig: { includeThoughts: true, ...depth } };
}
