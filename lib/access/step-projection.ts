import type { MessageRow } from "@/lib/db/schema/trees";
// The fields of a model's request that the team sees. No link sees any. What an endpoint gave to
// be sent back, such as signed reasoning, stays on the server.
import { isNotice, type Part, type Role } from "@/lib/domain/message";
import type {
  InspectedMessage,
  InspectedPart,
  InspectedRequest,
  MessageTrait,
} from "@/lib/domain/steps";
import { projectPart } from "./projection";

export function projectRequest(
  profile: Omit<InspectedRequest, "messages">,
  messages: InspectedMessage[],
): InspectedRequest {
  const { model, effort, temperature, webSearch, system } = profile;
  const tools = profile.tools.map(({ name, description, parameters }) => {
    return { name, description, parameters };
  });
  return { model, effort, temperature, webSearch, system, tools, messages };
}

/** `row` is what is stored in the message's place, if it has one. */
export function projectRequestMessage(
  { role, parts }: { role: Role; parts: readonly Part[] },
  row: MessageRow | undefined,
  marks: { isNew: boolean; isShortened: boolean; isInherited: boolean },
): InspectedMessage {
  const traits: (MessageTrait | false | undefined)[] = [
    row && isNotice(row.notes) && "notice",
    row && row.notes.compaction?.summarySeq === row.seq && "summary",
    (!row?.userVisible || row.notes.pass) && "hidden",
    marks.isShortened && "shortened",
    marks.isInherited && "inherited",
  ];
  return {
    role,
    seq: row?.seq ?? null,
    author: row && row.author.kind !== "system" ? row.author.name : null,
    parts: parts.map(projectRequestPart),
    traits: traits.filter((trait) => typeof trait === "string"),
    isNew: marks.isNew,
  };
}

export function projectRequestPart(part: Part): InspectedPart {
  if (part.type !== "image") return projectPart(part);
  return { type: part.type, name: part.name, mediaType: part.mediaType };
}
