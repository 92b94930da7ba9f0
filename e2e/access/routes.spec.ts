import { expect, test } from "@playwright/test";
import { startModel, type ScriptedModel } from "../support/model";
import { DOCUMENT, faultsIn } from "../support/openapi";
import { endProcesses } from "../support/process";
import { startServer, type TestServer } from "../support/server";
import { appRoutes, fill } from "./app-routes";
import { gatherTeam, setScene, type Who } from "./cast";
import { ROUTE_TABLE, type Request } from "./route-table";

let model: ScriptedModel;
let server: TestServer;

test.beforeAll(async () => {
  model = await startModel(() => ({ calls: [["final_output", { summary: "Done." }]] }));
  server = await startServer({ env: model.env });
});

test.afterAll(async () => {
  await endProcesses();
  await model.close();
});

test("every route and page has a row in e2e/access/route-table.ts, and every row a route", async () => {
  const listed = new Set(Object.keys(ROUTE_TABLE).map((name) => name.split(" ", 2).join(" ")));
  expect([...listed].toSorted()).toEqual(await appRoutes(server));
});

test("every route answers every kind of principal as its row and the OpenAPI document say, and nothing is cacheable", async () => {
  test.slow();
  const team = await gatherTeam(server, model.baseUrl);
  let scene = await setScene(team);
  const servers = [{ url: server.url }];
  expect(await server.json("/api/openapi.json")).toEqual({ ...DOCUMENT, servers });

  for (const [name, row] of Object.entries(ROUTE_TABLE)) {
    const [method, pattern] = name.split(" ") as [string, string];
    const statuses: Partial<Record<Who, number>> = {};
    const cacheable: Who[] = [];
    const prepare = async () =>
      typeof row.request === "function" ? row.request(scene) : row.request;
    const ask = async (who: Who, request: Request | undefined) => {
      const path = fill(pattern, { id: scene.chatId, ...request?.values });
      const response = await server.request(request?.query ? `${path}?${request.query}` : path, {
        method,
        body: request?.body,
        headers: scene.credentials[who],
        redirect: "manual",
      });
      const { status, headers } = response;
      const type = headers.get("content-type");
      const body = type?.includes("json") ? await response.text() : "";
      if (!response.bodyUsed) await response.body?.cancel();
      if (path.startsWith("/api/")) {
        expect.soft(faultsIn({ method, path, status, type, body })).toEqual([]);
      }
      statuses[who] = status;
      if (!headers.get("cache-control")?.includes("no-store")) cacheable.push(who);
      if (response.ok && name === "DELETE /api/sessions/[id]") scene = await setScene(team);
    };
    const everyone = Object.keys(scene.credentials) as Who[];
    if (method === "GET") {
      const request = await prepare();
      await Promise.all(everyone.map((who) => ask(who, request)));
    } else {
      for (const who of everyone) await ask(who, await prepare());
    }
    expect.soft({ ...statuses, cacheable }, name).toEqual({ ...row.statuses, cacheable: [] });
  }
});
