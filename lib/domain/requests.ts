import { z } from "zod";
import { isJsonObject, type Json } from "@/lib/util/json";
import { Problem } from "@/lib/util/problem";
import { asTitle } from "@/lib/util/text";
import { APPROVAL_MODES, ANSWER_REACHES } from "./asks";
import { MAX_ATTACHMENTS } from "./attachments";
import { MAX_PATH_CHARS } from "./files";
import { boundedText, jsonObject } from "./input-fields";
import {
  DEFAULT_SEARCH_HITS,
  DEFAULT_PAGE_SIZE,
  MAX_SEARCH_HITS,
  MAX_CHAT_MEMBERS,
  MAX_ANSWER_CHARS,
  MAX_KEY_CHARS,
  MAX_MESSAGE_CHARS,
  MAX_PAGE_SIZE,
  MAX_QUERY_CHARS,
  MAX_TITLE_CHARS,
} from "./limits";
import { INPUT_MODES, MESSAGE_VIEWS, RESERVED_ID_PREFIX } from "./message";
import { MAX_LINKED_RECIPES, MAX_RECIPE_BYTES } from "./recipes";
import {
  ANSWER_MODES,
  DELIVERIES,
  EFFORTS,
  EXECUTIONS,
  SHELVES,
  VISIBILITIES,
  WAKE_MODES,
} from "./session";

/** A validation issue may quote the input, such as all of its unknown fields. */
const MAX_ISSUE_CHARS = 1_000;

export const nonBlankText = (maxChars: number): z.ZodString =>
  boundedText(maxChars).regex(/\S/, "must not be empty");

export const messageText = nonBlankText(MAX_MESSAGE_CHARS);
const title = nonBlankText(MAX_TITLE_CHARS);
const key = nonBlankText(MAX_KEY_CHARS).refine(
  (text) => !/[\p{Cc}\p{Cs}]/u.test(text),
  "must not hold control characters",
);
const pageSize = z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(DEFAULT_PAGE_SIZE);
const numericCursor = z.coerce.number<string>("must be the `next` of an earlier page").int().min(1);

const chatChanges = z.strictObject({
  title: title.optional(),
  model: key.optional(),
  effort: z.enum(EFFORTS).nullable().optional(),
  delegation: z.enum(EXECUTIONS).optional(),
  answers: z.enum(ANSWER_MODES).optional(),
  visibility: z.enum(VISIBILITIES).optional(),
  memberIds: z.array(key).max(MAX_CHAT_MEMBERS).optional(),
});
export type ChatChanges = z.infer<typeof chatChanges>;

// A chat's row changes with every step, so one version for all of it would refuse most changes.
export const chatUpdate = chatChanges.extend({
  expected: chatChanges
    .pick({ visibility: true, memberIds: true })
    .extend({ title: z.string().optional() })
    .optional()
    .describe("Values as they were read. If one has changed, the request is refused with 409."),
});
export type ChatUpdate = z.infer<typeof chatUpdate>;

const recipeChoice = {
  recipe: key.optional().describe("The name of a recipe to run. The task follows its prompt."),
  parameters: jsonObject("must be an object of values")
    .optional()
    .describe("Values for the recipe's parameters."),
};

export const recipeQuery = z.object({ name: nonBlankText(MAX_PATH_CHARS).default("recipe.yaml") });

/** A recipe and then its sub-recipes, which run without joining the library. */
const recipeFiles = z
  .array(
    z.strictObject({ name: nonBlankText(MAX_PATH_CHARS), source: boundedText(MAX_RECIPE_BYTES) }),
  )
  .min(1)
  .max(MAX_LINKED_RECIPES);

/** An id or key that the caller chooses. */
const callerChosenKey = key.refine(
  (id) => !id.startsWith(RESERVED_ID_PREFIX),
  `must not begin with "${RESERVED_ID_PREFIX}"`,
);

export const newChat = chatChanges.extend({
  ...recipeChoice,
  recipeFiles: recipeFiles.optional(),
  /** The id of the recipe's prompt, as a message. The same id twice starts one chat. */
  promptId: callerChosenKey.optional(),
  approvals: z.enum(APPROVAL_MODES).optional(),
});
export type NewChat = z.infer<typeof newChat>;

export const newMessage = z
  .strictObject({
    text: boundedText(MAX_MESSAGE_CHARS).default(""),
    mode: z.enum(INPUT_MODES).optional(),
    talk: z
      .boolean()
      .optional()
      .describe("It asks nothing of a chat's agent, and joins the conversation without a turn."),
    id: callerChosenKey.optional(),
    /** The ids of uploads. */
    attachments: z
      .array(key)
      .max(MAX_ATTACHMENTS, `must be at most ${MAX_ATTACHMENTS}; more files can go in a folder`)
      .optional(),
  })
  .refine(({ text, attachments = [] }) => /\S/.test(text) || attachments.length > 0, {
    path: ["text"],
    error: "must not be empty",
  });
export type NewMessage = z.infer<typeof newMessage>;

export const newBranch = z.strictObject({
  /** The same id twice makes one branch. */
  id: callerChosenKey,
  /** The place of the message to edit, or of the reply to regenerate. */
  seq: z.int().min(1),
  /** Given only for an edit. */
  text: boundedText(MAX_MESSAGE_CHARS).optional(),
});
export type NewBranch = z.infer<typeof newBranch>;

export const uploadQuery = z.object({ name: nonBlankText(MAX_PATH_CHARS) });
export const newClone = z.strictObject({ url: nonBlankText(2 * MAX_PATH_CHARS) });

export const approvalChanges = z.strictObject({
  mode: z.enum(APPROVAL_MODES).optional(),
  /** The key of a standing answer. */
  forget: z.string().optional(),
});
export type ApprovalChanges = z.infer<typeof approvalChanges>;

export const newAnswer = z.strictObject({
  allow: z.boolean(),
  text: nonBlankText(MAX_ANSWER_CHARS).optional(),
  reach: z.enum(ANSWER_REACHES).default("once"),
});
export type NewAnswer = z.infer<typeof newAnswer>;

export const stopRequest = z.strictObject({ scope: z.enum(["turn", "tree"]).default("turn") });

export const bulkActionRequest = z.strictObject({ activationIds: z.array(z.string()).optional() });

/** The descriptions are what a model reads in the `delegate` tool. */
export const delegateArguments = z.strictObject({
  // Only a recipe can stand in for it, which the manager checks.
  task: messageText
    .default("")
    .describe(
      "The whole brief: the goal, the facts and constraints it needs, and what to hand back.",
    ),
  label: title.optional().describe("Two to five words that name the task for people."),
  provider: key
    .optional()
    .describe(
      '"spawn" (the default) knows only the task. "fork" also gets this conversation so far.',
    ),
  model: key.optional().describe('"provider/model". Leave it out for the usual one.'),
  effort: z.enum(EFFORTS).optional().describe("How hard it reasons. Leave it out for your own."),
  tools: z
    .array(key)
    .optional()
    .describe("Names of the tools that it may use. Leave it out to pass on your own."),
  schema: jsonObject("must be a JSON Schema object")
    .optional()
    .describe('JSON Schema of its result, with "type": "object". The default is {summary}.'),
  ...recipeChoice,
});

/** Only an agent has turns, so neither a workflow nor the API takes `wake`. */
export const delegateToolArguments = delegateArguments.extend({
  wake: z
    .enum(WAKE_MODES)
    .optional()
    .describe(
      '"each" wakes you when this child ends, "all" when all of this turn have. Usually leave it out.',
    ),
});

export const newChild = delegateArguments.extend({
  execution: z.enum(EXECUTIONS).optional(),
  delivery: z.enum(DELIVERIES).optional(),
  key: callerChosenKey.optional(),
});
export type NewChild = z.infer<typeof newChild>;

export const markChanges = z.strictObject({
  shelf: z.enum(SHELVES).optional(),
  read: z.literal(true).optional(),
  /** As `read`, but a mention in another session of the tree stays unread. */
  seen: z.literal(true).optional(),
  threadId: key.optional().describe("With `seen`: only this thread of comments has been seen."),
});
export type MarkChanges = z.infer<typeof markChanges>;

const searchText = boundedText(MAX_QUERY_CHARS, z.string("must say what to search for")).trim();

export const searchRequest = z.object({
  q: searchText,
  before: numericCursor.optional(),
  limit: z.coerce.number().int().min(1).max(MAX_SEARCH_HITS).default(DEFAULT_SEARCH_HITS),
});
export type SearchRequest = z.infer<typeof searchRequest>;

export const chatQuery = z.object({
  shelf: z.enum(SHELVES).optional(),
  q: searchText.optional(),
  in: z.literal("titles").optional(),
  before: z
    .string()
    .regex(/^\d+\.\w+$/, "must be the `next` of an earlier page")
    .optional(),
  limit: pageSize,
});
export type ChatQuery = z.infer<typeof chatQuery>;

export const messageQuery = z.object({
  view: z.enum(MESSAGE_VIEWS).default("people"),
  before: numericCursor.optional(),
  limit: pageSize,
});
export type MessageQuery = z.infer<typeof messageQuery>;

/** Checks input from a person or a model, and names the field that is wrong. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .map((fault) => (fault.length > MAX_ISSUE_CHARS ? asTitle(fault, MAX_ISSUE_CHARS) : fault));
  throw new Problem(400, faults.join("; "));
}

/** The same for what a model passes to a tool, or to `agent()` in a workflow. */
export function parseArguments<Args extends z.ZodObject>(args: Args, given: Json): z.output<Args> {
  return parseInput(args, withoutBlanks(given, args));
}

/** Models often write null, or an empty text, for an argument that they mean to leave out. */
function withoutBlanks(given: Json, { shape }: z.ZodObject): Json {
  if (!isJsonObject(given)) return given;
  const isBlank = (name: string, value: Json): boolean =>
    value === null || (value === "" && shape[name] instanceof z.ZodOptional);
  return Object.fromEntries(Object.entries(given).filter(([name, value]) => !isBlank(name, value)));
}
