import type { Attachment } from "@/lib/domain/attachments";
import type { AuditPage } from "@/lib/domain/audit";
import type { ChatVersions } from "@/lib/domain/branches";
import type { BulkActionOutcome } from "@/lib/domain/bulk-actions";
import type { ChatPage, ListedChat, ChatListEvent } from "@/lib/domain/chats";
import type { LiveEvent } from "@/lib/domain/events";
import type { FileListing } from "@/lib/domain/files";
import type { McpToolSummary } from "@/lib/domain/mcp";
import type { MessagePage } from "@/lib/domain/message";
import type { ConnectionTest, ModelInfo, ModelSettings } from "@/lib/domain/models";
import type { Person, Principal } from "@/lib/domain/principal";
import type { ChildResult, Receipt } from "@/lib/domain/receipts";
import type { Recipe, RecipeCheck, UsedRecipe } from "@/lib/domain/recipes";
import type { SearchHitPage } from "@/lib/domain/search";
import type { Child, Session } from "@/lib/domain/session";
import type { Share, ShareList, SharingSettings } from "@/lib/domain/shares";
import type { StepView } from "@/lib/domain/steps";
import type { ApiKey, Invite, NewApiKey, OneTimeLink, Teammate } from "@/lib/domain/team";
import type { Timeline } from "@/lib/domain/timeline";
import type { UsageReport } from "@/lib/domain/usage";
import type { WebSearchResult, ToolSettings } from "@/lib/domain/web-search";
import type { SavedWorkflow } from "@/lib/domain/workflows";
import type { JsonObject } from "@/lib/util/json";
import type { ProblemDocument } from "@/lib/util/problem";

/**
 * All the JSON that routes answer with. The compiler holds a route to the entry that its contract
 * names, and the OpenAPI document's schemas are generated from these types.
 */
export interface ResponseBodies {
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
  hitPage: SearchHitPage;
  invites: { invites: Invite[] };
  keys: { keys: ApiKey[] };
  listEvent: ChatListEvent;
  listedChat: ListedChat;
  liveEvent: LiveEvent;
  mcpTools: { tools: McpToolSummary[] };
  messagePage: MessagePage;
  modelFacts: { models: ModelInfo[] };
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
  searchResults: { results: WebSearchResult[] };
  session: Session;
  share: Share;
  shareList: ShareList;
  sharingSettings: SharingSettings;
  stepView: StepView;
  bulkActionOutcome: BulkActionOutcome;
  teammate: Teammate;
  timeline: Timeline;
  toolSettings: ToolSettings;
  usageReport: UsageReport;
  usedRecipe: UsedRecipe;
  versions: ChatVersions;
  workflowRun: { sessionId: string };
}
