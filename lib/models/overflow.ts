/** How endpoints say that a request is longer than the model's context. No status tells it. */
const WORDINGS = [
  /context[_ ]length[_ ]exceeded|model_context_window_exceeded/,
  // Anthropic.
  /prompt (is )?too long|request_too_large|exceed context limit/,
  // Google.
  /input token count.{0,40}exceeds/,
  // vLLM, OpenRouter, DeepSeek, Mistral and xAI.
  /maximum (context|prompt|model) length/,
  // OpenAI's Responses, llama.cpp, Ollama and LM Studio.
  /(exceed|(longer|greater|larger) than|overflow).{0,40}context[_ ](window|size|length|limit)/,
  /context[_ ]?(window|size|length|limit).{0,20}(exceeded|overflow|of only)/,
  // Groq, Bedrock, Moonshot and Text Generation Inference.
  /reduce the length of the (messages|prompt)|input is too long|exceeded model token limit/,
  /`inputs` tokens \+ `max_new_tokens` must be/,
  // OpenAI and Groq, of one request above a whole minute's allowance, which no wait cures.
  /request too large for/,
];

const OVERFLOW = new RegExp(WORDINGS.map(({ source }) => source).join("|"), "i");

export const isContextOverflow = (body: string): boolean => OVERFLOW.test(body);
