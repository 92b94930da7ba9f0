import type { Attachment } from "@/lib/domain/attachments";
import type { AuditPage } from "@/lib/domain/audit";
import type { Versions } from "@/lib/domain/branches";
import type { ChatPage, ListedChat, ListEvent } from "@/lib/domain/chats";
import type { LiveEvent } from "@/lib/domain/events";
import type { FileListing } from "@/lib/domain/files";
import type { JsonObject } from "@/lib/domain/json";
import type { McpToolSummary } from "@/lib/domain/mcp";
import type { MessagePage } from "@/lib/domain/message";
import type { ConnectionTest, ModelFacts, ModelSettings } from "@/lib/domain/models";
import type { ChildResult, Receipt } from "@/lib/domain/outcomes";
import type { Person, Principal } from "@/lib/domain/principal";
import type { ProblemDocument } from "@/lib/domain/problem";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import type { HitPage } from "@/lib/domain/search";
import type { Child, Session } from "@/lib/domain/session";
import type { Share, ShareList, SharingSettings } from "@/lib/domain/shares";
import type { StepView } from "@/lib/domain/steps";
import type { StrokeOutcome } from "@/lib/domain/strokes";
import type { ApiKey, Invite, NewApiKey, OneTimeLink, Teammate } from "@/lib/domain/team";
import type { Timeline } from "@/lib/domain/timeline";
import type { UsageReport } from "@/lib/domain/usage";
import type { SearchResult, ToolSettings } from "@/lib/domain/web-search";
import type { SavedWorkflow } from "@/lib/domain/workflows";

/**
 * All the JSON that routes answer with. The compiler holds a route to the entry that its contract
 * names, and the OpenAPI document's schemas are generated from these types.
 */
export interface Answers {
  accepted: { id: string };
  attachment: Attachment;
  auditPage: AuditPage;
  chatPage: ChatPage;
  child: Child;
  children: { children: Child[] };
  connectionTest: ConnectionTest;
  document: JsonObject;
  fileListing: FileListing;
  health: { status: "ok" };
  hitPage: HitPage;
  invites: { invites: Invite[] };
  keys: { keys: ApiKey[] };
  listEvent: ListEvent;
  listedChat: ListedChat;
  liveEvent: LiveEvent;
  mcpTools: { tools: McpToolSummary[] };
  messagePage: MessagePage;
  modelFacts: { models: ModelFacts[] };
  modelSettings: ModelSettings;
  newKey: NewApiKey;
  oneTimeLink: OneTimeLink;
  people: { people: Teammate[] };
  person: Person;
  principal: Principal;
  problem: ProblemDocument;
  receipts: { receipts: Receipt[] };
  recipe: Recipe;
  recipeCheck: RecipeCheck;
  recipeWithSource: Recipe & { source: string };
  recipes: { recipes: Recipe[] };
  results: { results: ChildResult[] };
  savedWorkflow: SavedWorkflow;
  savedWorkflows: { workflows: SavedWorkflow[] };
  searchResults: { results: SearchResult[] };
  session: Session;
  share: Share;
  shareList: ShareList;
  sharingSettings: SharingSettings;
  stepView: StepView;
  strokeOutcome: StrokeOutcome;
  teammate: Teammate;
  timeline: Timeline;
  toolSettings: ToolSettings;
  usageReport: UsageReport;
  usedRecipe: UsedRecipe;
  versions: Versions;
  workflowRun: { sessionId: string };
}
