import type { Protocol } from "./models";

export const PROTOCOL_NAMES: Record<Protocol, string> = {
  "chat-completions": "Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  google: "Google Gemini",
};

export interface ConnectionPreset {
  label: string;
  protocol: Protocol;
  baseUrl: string;
  /** An example of a model's id there. */
  example: string;
  needsKey: boolean;
}

const hosted = (
  label: string,
  protocol: Protocol,
  baseUrl: string,
  example: string,
): ConnectionPreset => ({
  label,
  protocol,
  baseUrl,
  example,
  needsKey: true,
});

const local = (label: string, port: number, example: string): ConnectionPreset => ({
  ...hosted(label, "chat-completions", `http://localhost:${port}/v1`, example),
  needsKey: false,
});

/** Well-known services, by the name that their connection gets. */
export const CONNECTION_PRESETS = {
  openai: hosted("OpenAI", "responses", "https://api.openai.com/v1", "gpt-5.5"),
  anthropic: hosted("Anthropic", "anthropic", "https://api.anthropic.com", "claude-sonnet-5"),
  google: hosted(
    "Google",
    "google",
    "https://generativelanguage.googleapis.com",
    "gemini-3.5-flash",
  ),
  openrouter: hosted(
    "OpenRouter",
    "chat-completions",
    "https://openrouter.ai/api/v1",
    "anthropic/claude-sonnet-4.5",
  ),
  deepseek: hosted("DeepSeek", "chat-completions", "https://api.deepseek.com/v1", "deepseek-chat"),
  ollama: local("Ollama", 11434, "qwen3"),
  vllm: local("vLLM", 8000, "Qwen/Qwen3-8B"),
  "llama.cpp": local("llama.cpp", 8080, "default"),
};
