import type { Heard, Reply } from "./script";

/** The frames of one reply: those before its text, one for each chunk, and the rest. */
interface Frames {
  opening: object[];
  chunk(text: string): object;
  closing: (object | "[DONE]")[];
}

/** How one protocol carries a request and its reply. */
export interface Wire<Body> {
  path: RegExp;
  read(body: Body): Heard;
  /** `id` differs for every reply. */
  write(reply: Reply, id: string): Frames;
}

export const INPUT_TOKENS = 100;
export const OUTPUT_TOKENS = 250;

/** The script looks only for its markers, so it needs no more than the JSON of what was said. */
export const textIn = (messages: object[]): string => JSON.stringify(messages);
