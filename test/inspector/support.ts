import { OPERATOR } from "@/lib/domain/principal";
import { newShare, type Link } from "@/lib/domain/shares";
import type { Skein } from "../engine/harness";

/** A link to the chat, as a reader. */
export async function linkTo(
  { engine, chat }: Pick<Skein, "engine" | "chat">,
  terms: object,
): Promise<Link> {
  const share = await engine().shares.create(OPERATOR, chat.id, newShare.parse(terms));
  return { kind: "link", ...share };
}
