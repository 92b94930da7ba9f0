import { parseEntities } from "parse-entities";

export function decodeEntities(text: string): string {
  return text.includes("&") ? parseEntities(text, { nonTerminated: false }) : text;
}
