import { expect, test } from "../support/browser";
import { addPerson } from "../support/people";
import { expectProblem } from "../support/problem";
import { openStored, storedText } from "../support/storage";

const keyed = (key: string, body: object = {}) => ({ body, headers: { "idempotency-key": key } });

test("a key makes one thing for one caller, and an answer's secret is not stored", async ({
  skein: { server },
}) => {
  const [one, other] = [await addPerson(server), await addPerson(server)];
  const create = (person = one) => person.json("/api/keys", keyed("a-private-word", { name: "N" }));
  const [first, overlapping] = await Promise.all([create(), create()]);
  expect([overlapping, await create()]).toEqual([first, first]);
  expect((await one.json("/api/keys")).keys).toHaveLength(1);
  expect((await create(other)).key).not.toBe(first.key);
  for (const secret of [first.key, "a-private-word"]) {
    expect(storedText(server).includes(secret)).toBe(false);
  }

  const changed = one.api("/api/keys", keyed("a-private-word", { name: "M" }));
  await expectProblem(changed, 422, /different request/);
  await expectProblem(one.api("/api/sessions", keyed("k".repeat(201))), 400, /1 to 200/);
  await expectProblem(
    one.api("/api/sessions", keyed("free", { model: "no/such" })),
    400,
    /no\/such/,
  );
  expect((await one.api("/api/sessions", keyed("free"))).status).toBe(201);
});

test("after a crash between the work and its answer, no repeat makes anything twice", async ({
  skein: { server },
}) => {
  const chat = await server.json("/api/sessions", { body: { title: "Existing" } });
  const path = `/api/sessions/${chat.id}`;
  const workflow = await server.json("/api/workflows", { body: { name: "W", script: "return 1" } });
  const { token } = await server.json(`${path}/shares`, { body: { audience: "public" } });
  const requests = Object.entries({
    "/api/sessions": {},
    "/api/tour": {},
    "/api/shares/continue": { token },
    [`/api/workflows/${workflow.id}/runs`]: {},
    [`${path}/messages`]: { text: "Once", mode: "quiet" },
    [`${path}/children`]: { task: "Once", delivery: "caller" },
  });
  const sendAll = async () => {
    const made: string[] = [];
    for (const [to, body] of requests) {
      const { id, sessionId } = await server.json(to, keyed(to, body));
      made.push(id ?? sessionId);
    }
    return made;
  };
  const invite = () => server.api("/api/invites", keyed("invite", { role: "member" }));
  const made = await sendAll();
  expect((await invite()).status).toBe(201);

  await server.kill("SIGKILL");
  const database = openStored(server);
  await database.execute("update keyed_requests set sealed_answer = null");
  database.close();
  await server.restart();

  expect(await sendAll()).toEqual(made);
  for (const id of [made[1], made[3], chat.id]) {
    const { messages } = await server.json(`/api/sessions/${id}/messages`);
    expect(messages.filter(({ author }) => author.kind === "person")).toHaveLength(1);
  }
  await expectProblem(invite(), 409, /may have worked/);
  expect((await server.json("/api/invites")).invites).toHaveLength(1);
});
