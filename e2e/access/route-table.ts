import { formOf } from "../support/documents";
import { PNG } from "../support/files";
import type { Scene, Who } from "./cast";

type Statuses = Record<Who, number>;

export interface Request {
  /** For the pattern's segments. `id` is the scene's chat unless it is given. */
  values?: Record<string, string>;
  query?: string;
  body?: object;
}

export interface Row {
  /** What each kind of principal is answered. */
  statuses: Statuses;
  /** Made anew for each principal, unless the route only reads. */
  request?: Request | ((scene: Scene) => Request | Promise<Request>);
}

const each = <Names extends Who>(status: number, ...names: Names[]) =>
  Object.fromEntries(names.map((name) => [name, status])) as Record<Names, number>;
const strangers = (status: number) =>
  each(status, "nobody", "removedPerson", "revokedLink", "teamLinkSignedOut");
const links = (status: number) => each(status, "teamLink", "publicLink", "linkToItsChild");
const accounts = (status: number) =>
  each(status, "viewer", "otherMember", "chosenMember", "admin", "ownersKey", "owner", "operator");

// Who may, each narrower than the one that it builds on. `ok` is what those who may are answered.

const anyone = (ok: number): Statuses => ({ ...strangers(ok), ...links(ok), ...accounts(ok) });
const team = (ok: number): Statuses => ({ ...strangers(401), ...links(403), ...accounts(ok) });
/** The operator's key is no person, and has no account to change. */
const people = (ok: number): Statuses => ({ ...team(ok), operator: 403 });
const members = (ok: number): Statuses => ({ ...team(ok), viewer: 403 });
const admins = (ok: number): Statuses => ({ ...team(403), admin: ok, operator: ok });
const readers = (ok: number): Statuses => ({
  ...team(ok),
  ...each(404, "otherMember", "admin", "linkToItsChild"),
});
const readersAndLinks = (ok: number): Statuses => ({
  ...readers(ok),
  teamLink: ok,
  publicLink: ok,
});
const writers = (ok: number): Statuses => ({ ...readers(ok), viewer: 403 });
const owners = (ok: number): Statuses => ({ ...writers(ok), chosenMember: 403 });

/** A page sends whoever is not signed in to do so. A link opens only its own page. */
const page = (statuses: Statuses): Statuses => ({ ...statuses, ...strangers(307), ...links(307) });

async function sentAttachment(scene: Scene) {
  const attachmentId = await upload(scene);
  const body = { attachments: [attachmentId], mode: "quiet" };
  await scene.owner.json(`/api/sessions/${scene.chatId}/messages`, { body });
  return { values: { attachmentId } };
}

/** Each tries a child of its own, since a child can have only a few. */
async function newTrial({ owner, chatId }: Scene) {
  const chat = `/api/sessions/${chatId}`;
  const { id } = await owner.json(`${chat}/children`, { body: { task: "Go", delivery: "caller" } });
  const { trialIds } = await owner.json(`${chat}/trials`, { body: { children: [{ id }] } });
  return { values: { trialId: trialIds[0] as string } };
}

const PASSWORD = "a long passphrase";
const ACCOUNT = { name: "Member", email: "new@example.com", password: PASSWORD };
const connection = ({ modelUrl }: Scene) => ({
  values: { name: "spare" },
  body: { baseUrl: modelUrl, model: "mock" },
});
/** Skein's own address, where no such service answers. */
const service =
  (more: object) =>
  ({ server }: Scene) => ({
    values: { name: "spare" },
    body: { url: `${server.url}/api/health`, ...more },
  });
const upload = async ({ owner }: Scene): Promise<string> =>
  (await owner.json("/api/uploads?name=a.png", { body: PNG })).id;
const UNKNOWN_FILE = { statuses: readersAndLinks(404), request: { query: "path=unknown" } };
const WORKFLOW = { name: "Nothing", script: "return 1;" };
const savedWorkflow = async ({ owner }: Scene) => ({
  values: { id: (await owner.json("/api/workflows", { body: WORKFLOW })).id },
});
const RECIPE = { title: "Spare", description: "A spare.", instructions: "Help." };
const ownersRecipe = async ({ owner }: Scene) => ({
  values: { id: (await owner.json("/api/recipes", { body: RECIPE })).id },
});
const recipeOwners = (ok: number): Statuses => ({ ...admins(ok), owner: ok, ownersKey: ok });
const NO_ROUTE = { statuses: team(404), request: { values: { unknown: "nothing" } } };

/**
 * One row for each method of each route and page under app/, by its folder. Words after the path
 * name a further row for the same route. Rows run in this order.
 */
export const ROUTE_TABLE: Record<string, Row> = {
  "GET /": { statuses: page(team(200)) },
  "GET /s/[id]": { statuses: page(readers(200)) },
  "GET /settings": { statuses: page(team(200)) },
  "GET /settings/sharing": { statuses: page(team(200)) },
  "GET /settings/tools": { statuses: page(team(200)) },
  "GET /search": { statuses: page(team(200)) },
  "GET /rows": { statuses: page(team(200)) },
  "GET /workflows": { statuses: page(team(200)) },
  "GET /settings/usage": { statuses: page(team(200)) },
  "GET /settings/caps": { statuses: page(team(200)) },
  "GET /settings/people": { statuses: page(team(200)) },
  "GET /settings/audit": { statuses: page(team(200)) },
  "GET /settings/account": { statuses: { ...page(team(200)), operator: 404 } },
  "GET /invite/[token]": { statuses: anyone(200) },
  "GET /reset/[token]": { statuses: anyone(200) },
  "GET /setup": { statuses: anyone(307) },
  "GET /sign-in": { statuses: { ...anyone(200), ...accounts(307) } },
  "GET /share/[token]/[[...child]]": {
    statuses: anyone(200),
    request: ({ publicLink }) => ({ values: { token: publicLink.token } }),
  },
  "GET /share/[token]/[[...child]] for the team": {
    statuses: page(team(200)),
    request: ({ teamLink }) => ({ values: { token: teamLink.token } }),
  },
  "GET /share/[token]/[[...child]] as a preview": {
    statuses: { ...anyone(404), ...each(200, "owner", "ownersKey", "operator") },
    request: ({ chatId }) => ({ values: { token: `preview_full_${chatId}` } }),
  },

  "GET /api/health": { statuses: anyone(200) },
  "GET /api/preview-frame": { statuses: anyone(200) },
  "GET /api/openapi.json": { statuses: anyone(200) },
  "GET /api/[[...unknown]]": NO_ROUTE,
  "POST /api/[[...unknown]]": NO_ROUTE,
  "PUT /api/[[...unknown]]": NO_ROUTE,
  "PATCH /api/[[...unknown]]": NO_ROUTE,
  "DELETE /api/[[...unknown]]": NO_ROUTE,

  "GET /api/events": { statuses: team(200) },
  "GET /api/search": { statuses: team(200), request: { query: "q=plans" } },
  "GET /api/sessions": { statuses: team(200) },
  "POST /api/sessions": { statuses: members(201) },
  "POST /api/tour": { statuses: members(201) },
  "GET /api/sessions/[id]": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/children": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/results": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/receipts": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/odd-ones": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/threads": { statuses: readersAndLinks(200) },
  "PATCH /api/sessions/[id]/threads/[threadId]": {
    statuses: writers(404),
    request: { body: { resolved: true } },
  },
  "POST /api/sessions/[id]/comments": {
    statuses: writers(404),
    request: { body: { seq: 9_999, text: "Hm." } },
  },
  "PATCH /api/sessions/[id]/comments/[commentId]": {
    statuses: writers(404),
    request: { body: { text: "Hm." } },
  },
  "DELETE /api/sessions/[id]/comments/[commentId]": { statuses: writers(404) },
  "POST /api/sessions/[id]/comments/[commentId]/send": { statuses: writers(404) },
  "GET /api/sessions/[id]/files/sheets": {
    statuses: readers(404),
    request: { query: "path=none.csv" },
  },
  "POST /api/sessions/[id]/rows": {
    statuses: writers(400),
    request: { body: { path: "in.csv", task: "{{name}}", schema: {}, output: "out.txt" } },
  },
  "GET /api/sessions/[id]/rows/[callId]": { statuses: readersAndLinks(404) },
  "GET /api/sessions/[id]/rows/[callId]/results": { statuses: readersAndLinks(404) },
  "POST /api/sessions/[id]/rows/[callId]/confirm": { statuses: writers(404) },
  "POST /api/sessions/[id]/rows/[callId]/retry": { statuses: writers(404) },
  "POST /api/sessions/[id]/rows/[callId]/stop": { statuses: writers(404) },
  "POST /api/sessions/[id]/retry-failed": { statuses: writers(200) },
  "POST /api/sessions/[id]/retry-cancelled": { statuses: writers(200) },
  "POST /api/sessions/[id]/cancel-queued": { statuses: writers(200) },
  "GET /api/sessions/[id]/events": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/messages": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/messages as the agent saw them": {
    statuses: readers(200),
    request: { query: "view=agent" },
  },
  "PATCH /api/sessions/[id]": { statuses: writers(200), request: { body: { title: "Renamed" } } },
  "PATCH /api/sessions/[id] to change who can see it": {
    statuses: owners(200),
    request: { body: { visibility: "private" } },
  },
  "POST /api/sessions/[id]/messages": { statuses: writers(202), request: { body: { text: "Hi" } } },
  "POST /api/sessions/[id]/children": { statuses: writers(201), request: { body: { task: "Go" } } },
  "GET /api/sessions/[id]/trials": {
    statuses: readers(200),
    async request({ owner, chatId }) {
      const { children } = await owner.json(`/api/sessions/${chatId}/children`);
      return { query: `children=${children[0].id}` };
    },
  },
  "POST /api/sessions/[id]/trials": {
    statuses: writers(409),
    request: ({ chatId }) => ({ body: { children: [{ id: chatId }] } }),
  },
  "GET /api/sessions/[id]/trials/[trialId]/changes": { statuses: readers(200), request: newTrial },
  "DELETE /api/sessions/[id]/trials/[trialId]": { statuses: writers(204), request: newTrial },
  "POST /api/sessions/[id]/adopt-trials": {
    statuses: writers(404),
    request: { body: { trialIds: ["none"] } },
  },
  "POST /api/sessions/[id]/stop": { statuses: writers(200) },
  // The message is the owner's, and a member can remove only their own.
  "DELETE /api/sessions/[id]/messages/[messageId]": {
    statuses: owners(204),
    async request({ owner, chatId }) {
      const body = { text: "For later", mode: "quiet" };
      const { id } = await owner.json(`/api/sessions/${chatId}/messages`, { body });
      return { values: { messageId: id } };
    },
  },
  "GET /api/sessions/[id]/branches": { statuses: readers(200) },
  "POST /api/sessions/[id]/branches": {
    statuses: writers(404),
    request: { body: { id: "edit", seq: 9_999 } },
  },
  "POST /api/sessions/[id]/resume": { statuses: writers(200) },
  "POST /api/sessions/[id]/wake": { statuses: writers(200) },
  "POST /api/sessions/[id]/typing": { statuses: writers(204) },
  "PATCH /api/sessions/[id]/marks": { statuses: readers(200), request: { body: { read: true } } },
  "PATCH /api/sessions/[id]/approvals": { statuses: writers(204) },
  "POST /api/sessions/[id]/asks/[askId]": {
    statuses: writers(409),
    request: { body: { allow: true } },
  },
  "GET /api/sessions/[id]/timeline": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/steps/[step]": {
    statuses: readers(200),
    request: { values: { step: "latest" } },
  },
  "GET /api/sessions/[id]/export": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/files": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/files/zip": { statuses: readersAndLinks(200) },
  "GET /api/sessions/[id]/files/content": UNKNOWN_FILE,
  "GET /api/sessions/[id]/files/preview": UNKNOWN_FILE,
  "GET /api/sessions/[id]/files/rows": UNKNOWN_FILE,
  "GET /api/sessions/[id]/files/picture": UNKNOWN_FILE,
  "GET /api/sessions/[id]/outputs/[callId]": { statuses: readers(404) },
  "GET /api/sessions/[id]/pictures/[attachmentId]": {
    // These links are not at full detail.
    statuses: { ...readers(200), ...links(404) },
    request: sentAttachment,
  },
  "GET /api/sessions/[id]/attachments/[attachmentId]": {
    statuses: readers(200),
    request: sentAttachment,
  },
  "POST /api/uploads": { statuses: members(201), request: { query: "name=a.txt", body: {} } },
  "POST /api/uploads/folder": {
    statuses: members(201),
    request: { query: "name=a", body: formOf([["a.txt", "a"]]) },
  },
  "POST /api/uploads/git": { statuses: members(400), request: { body: { url: "no address" } } },
  "DELETE /api/uploads/[id]": {
    statuses: { ...team(404), ...each(204, "owner", "ownersKey") },
    request: async (scene) => ({ values: { id: await upload(scene) } }),
  },
  "GET /api/sessions/[id]/shares": { statuses: owners(200) },
  "POST /api/sessions/[id]/shares": { statuses: owners(201) },
  "POST /api/shares/continue": {
    statuses: members(201),
    request: ({ publicLink }) => ({ body: { token: publicLink.token } }),
  },
  "DELETE /api/shares/[id]": {
    statuses: { ...owners(204), linkToItsChild: 403 },
    request: async ({ owner, chatId }) => ({
      values: { id: (await owner.json(`/api/sessions/${chatId}/shares`, { body: {} })).id },
    }),
  },
  "DELETE /api/sessions/[id]": { statuses: owners(204) },

  "GET /api/workflows": { statuses: team(200) },
  "POST /api/workflows": { statuses: members(201), request: { body: WORKFLOW } },
  "POST /api/workflows/[id]/runs": { statuses: members(202), request: savedWorkflow },
  "DELETE /api/workflows/[id]": {
    statuses: { ...admins(204), ...each(204, "owner", "ownersKey") },
    request: savedWorkflow,
  },

  "GET /api/sharing": { statuses: team(200) },
  "PUT /api/sharing": { statuses: admins(200), request: { body: { publicLinks: true } } },
  "GET /api/models": { statuses: team(200) },
  "PATCH /api/models": { statuses: admins(200) },
  "GET /api/prices": { statuses: admins(200) },
  "PUT /api/prices": { statuses: admins(200), request: { body: { model: "openai/mock" } } },
  "GET /api/usage": { statuses: admins(200) },
  "GET /api/caps": { statuses: team(200) },
  "DELETE /api/caps/team": { statuses: admins(404) },
  "PUT /api/caps/team": { statuses: admins(204), request: { body: { usd: 1_000 } } },
  "PUT /api/caps/people/[id]": {
    statuses: admins(204),
    request: { values: { id: "operator" }, body: { usd: 1_000 } },
  },
  "DELETE /api/caps/people/[id]": { statuses: admins(404), request: { values: { id: "none" } } },
  "POST /api/models/[name]/test": { statuses: admins(200), request: connection },
  "PUT /api/models/[name]": { statuses: admins(200), request: connection },
  "DELETE /api/models/[name]": {
    statuses: admins(204),
    async request(scene) {
      const { values, body } = connection(scene);
      await scene.server.json(`/api/models/${values.name}`, { method: "PUT", body });
      return { values };
    },
  },

  "GET /recipes": { statuses: page(team(200)) },
  "GET /api/recipes": { statuses: team(200) },
  "POST /api/recipes": { statuses: members(201), request: { body: RECIPE } },
  "POST /api/recipes/check": { statuses: members(200), request: { body: RECIPE } },
  "GET /api/recipes/[id]": { statuses: team(200), request: ownersRecipe },
  "GET /api/recipes/[id]/export": { statuses: team(200), request: ownersRecipe },
  "PUT /api/recipes/[id]": {
    statuses: recipeOwners(200),
    request: async (scene) => ({ ...(await ownersRecipe(scene)), body: RECIPE }),
  },
  "DELETE /api/recipes/[id]": { statuses: recipeOwners(204), request: ownersRecipe },
  // The scene's chat runs no recipe, which only its readers are told.
  "GET /api/sessions/[id]/recipe": { statuses: readers(404) },

  "GET /api/tools": { statuses: admins(200) },
  "POST /api/tools/search/test": { statuses: admins(422), request: service({ kind: "searxng" }) },
  "PUT /api/tools/search": { statuses: admins(200), request: service({ kind: "searxng" }) },
  "DELETE /api/tools/search": { statuses: admins(204) },
  "POST /api/tools/mcp/[name]/test": { statuses: admins(422), request: service({}) },
  "PUT /api/tools/mcp/[name]": { statuses: admins(200), request: service({}) },
  "POST /api/tools/mcp/[name]/check": { statuses: admins(200), request: service({}) },
  "DELETE /api/tools/mcp/[name]": { statuses: admins(404), request: { values: { name: "none" } } },

  "GET /api/audit": { statuses: admins(200) },
  "GET /api/people": { statuses: team(200) },
  "PATCH /api/people/[id]": {
    statuses: admins(200),
    request: ({ bystander }) => ({ values: { id: bystander.id }, body: { role: "member" } }),
  },
  "DELETE /api/people/[id]": { statuses: admins(404), request: { values: { id: "unknown" } } },
  "GET /api/invites": { statuses: admins(200) },
  "POST /api/invites": { statuses: admins(201), request: { body: { role: "member" } } },
  "POST /api/invites/[token]": { statuses: anyone(404), request: { body: ACCOUNT } },
  "DELETE /api/invites/[token]": { statuses: admins(404) },
  "POST /api/resets": {
    statuses: admins(201),
    request: ({ bystander }) => ({ body: { email: bystander.email } }),
  },
  "POST /api/resets/[token]": { statuses: anyone(404), request: { body: { password: PASSWORD } } },
  "POST /api/setup": { statuses: anyone(403), request: { body: { ...ACCOUNT, token: "spent" } } },

  "GET /api/me": { statuses: team(200) },
  "PATCH /api/me": { statuses: people(200), request: { body: { name: "Renamed" } } },
  "POST /api/me/password": { statuses: team(400) },
  "GET /api/keys": { statuses: people(200) },
  "POST /api/keys": {
    statuses: { ...people(201), ownersKey: 403 },
    request: { body: { name: "Spare" } },
  },
  "DELETE /api/keys/[id]": { statuses: people(404), request: { values: { id: "unknown" } } },
  "GET /api/auth/accounts/[id]": { statuses: anyone(200) },
  // This server has no single sign-on.
  "GET /api/auth/oidc": { statuses: anyone(404) },
  "GET /api/auth/oidc/callback": { statuses: anyone(404) },
  "POST /api/auth/sign-in": { statuses: anyone(400) },
  // Last, since it ends everyone's sign-in.
  "POST /api/auth/sign-out": { statuses: team(204) },
};
