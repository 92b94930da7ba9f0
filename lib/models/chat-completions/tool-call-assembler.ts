import { MAX_JSON_DEPTH } from "@/lib/domain/limits";
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from "@/lib/util/json";
import { hasCompleteArguments } from "../reply-helpers";

export interface StreamedToolCall {
  /** The endpoint's id, which serves only to tell one call's fragments from another's. */
  id: string;
  name: string;
  arguments: string;
  /** Opaque data, such as a thought signature. */
  extraContent?: Json;
}

/** What a call counts for beyond its own text, so that empty calls cannot pile up unbounded. */
const CALL_OVERHEAD_CHARS = 20;

export const stringOrEmpty = (value: Json | undefined): string =>
  typeof value === "string" ? value : "";

function readFragment({ id, function: part, extra_content }: JsonObject): StreamedToolCall {
  const { name, arguments: given }: JsonObject = isJsonObject(part) ? part : {};
  return {
    id: stringOrEmpty(id),
    name: stringOrEmpty(name),
    arguments: typeof given === "object" && given ? JSON.stringify(given) : stringOrEmpty(given),
    // Data too deep to serialise would fail every later request.
    extraContent: nestsDeeperThan(extra_content, MAX_JSON_DEPTH)
      ? undefined
      : (extra_content ?? undefined),
  };
}

/**
 * Whether a fragment starts a call, though its place points at `current`. Endpoints omit or repeat
 * indexes, ids and names in every combination, so none of them can decide alone.
 */
function opensCall(fragment: StreamedToolCall, current: StreamedToolCall): boolean {
  if (!current.name) return false;
  if (fragment.id && fragment.id !== current.id)
    return fragment.name !== "" || hasCompleteArguments(current);
  if (!fragment.name) return false;
  const isRenamed = fragment.name !== current.name;
  if (fragment.id) return hasCompleteArguments(current) && (isRenamed || fragment.arguments !== "");
  return hasCompleteArguments(current) || (isRenamed && !current.id);
}

/** Some endpoints stream a call and then send it again, whole. */
function repeats(fragment: StreamedToolCall, current: StreamedToolCall): boolean {
  return (
    fragment.id !== "" &&
    fragment.id === current.id &&
    fragment.name === current.name &&
    fragment.arguments === current.arguments &&
    hasCompleteArguments(current)
  );
}

/** Puts tool calls together from the fragments in a stream. */
export class ToolCallAssembler {
  readonly calls: StreamedToolCall[] = [];
  chars = 0;
  private readonly byIndex = new Map<number, StreamedToolCall>();
  private readonly byIndexAndId = new Map<string, StreamedToolCall>();

  constructor(private readonly onName: (name: string) => void) {}

  add(wire: JsonObject): void {
    const fragment = readFragment(wire);
    const index = typeof wire.index === "number" ? wire.index : undefined;
    let call = this.find(index, fragment);
    if (!call || (!repeats(fragment, call) && opensCall(fragment, call))) {
      call = { id: "", name: "", arguments: "" };
      this.calls.push(call);
      this.chars += CALL_OVERHEAD_CHARS;
    }
    if (index !== undefined) this.byIndex.set(index, call);
    if (fragment.id && !call.id) {
      call.id = fragment.id;
      this.byIndexAndId.set(`${index}:${call.id}`, call);
    }
    this.extend(call, fragment);
  }

  private find(
    index: number | undefined,
    { id, name }: StreamedToolCall,
  ): StreamedToolCall | undefined {
    const latest = this.calls.at(-1);
    const known = id ? this.byIndexAndId.get(`${index}:${id}`) : undefined;
    if (known || index === undefined) return known ?? latest;
    return (
      this.byIndex.get(index) ??
      (id || name || (latest && hasCompleteArguments(latest)) ? undefined : latest)
    );
  }

  private extend(call: StreamedToolCall, fragment: StreamedToolCall): void {
    if (fragment.extraContent !== undefined) {
      call.extraContent = fragment.extraContent;
      this.chars += JSON.stringify(fragment.extraContent).length;
    }
    if (repeats(fragment, call)) return;
    if (fragment.name && fragment.name !== call.name) {
      call.name += fragment.name;
      this.chars += fragment.name.length;
      this.onName(call.name);
    }
    call.arguments += fragment.arguments;
    this.chars += fragment.arguments.length;
  }
}
