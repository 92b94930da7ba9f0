import { addPerson } from "../support/people";
import { API_KEY, bearer, type TestServer } from "../support/server";

export type Team = Awaited<ReturnType<typeof gatherTeam>>;
export type Scene = Awaited<ReturnType<typeof setScene>>;
export type Who = keyof Scene["credentials"];

export async function gatherTeam(server: TestServer, modelUrl: string) {
  const admin = await addPerson(server, "admin");
  const [owner, chosen, other, viewer, removed, bystander] = await Promise.all([
    addPerson(server),
    addPerson(server),
    addPerson(server),
    addPerson(server, "viewer"),
    addPerson(server),
    addPerson(server),
  ]);
  const { key } = await owner.json("/api/keys", { body: { name: "Scripts" } });
  await admin.api(`/api/people/${removed.id}`, { method: "DELETE" });
  return {
    server,
    modelUrl,
    admin,
    owner,
    chosen,
    other,
    viewer,
    removed,
    bystander,
    key: key as string,
  };
}

/** The owner's chat, open to a chosen member and a viewer, with a child and links of each kind. */
export async function setScene(team: Team) {
  const { admin, owner, chosen, other, viewer, removed, key } = team;
  const chat = await owner.json("/api/sessions", {
    body: { title: "Plans", memberIds: [chosen.id, viewer.id] },
  });
  const child = await owner.json(`/api/sessions/${chat.id}/children`, {
    body: { task: "Look.", delivery: "caller" },
  });
  const share = (id: string, audience: string) =>
    owner.json<{ id: string; token: string }>(`/api/sessions/${id}/shares`, { body: { audience } });
  const [publicLink, teamLink, childLink, revokedLink] = await Promise.all([
    share(chat.id, "public"),
    share(chat.id, "team"),
    share(child.id, "public"),
    share(chat.id, "public"),
  ]);
  await owner.api(`/api/shares/${revokedLink.id}`, { method: "DELETE" });

  const credentials = {
    nobody: {},
    removedPerson: { cookie: removed.cookie },
    revokedLink: bearer(revokedLink.token),
    teamLinkSignedOut: bearer(teamLink.token),
    teamLink: { ...bearer(teamLink.token), cookie: other.cookie },
    publicLink: bearer(publicLink.token),
    linkToItsChild: bearer(childLink.token),
    viewer: { cookie: viewer.cookie },
    otherMember: { cookie: other.cookie },
    chosenMember: { cookie: chosen.cookie },
    admin: { cookie: admin.cookie },
    ownersKey: bearer(key),
    owner: { cookie: owner.cookie },
    operator: bearer(API_KEY),
  };
  return { ...team, chatId: chat.id as string, publicLink, teamLink, credentials };
}
