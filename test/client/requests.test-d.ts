// `npm run typecheck` checks this file, and nothing runs it. A marked line that compiles fails it.
import { expectTypeOf } from "vitest";
import { apiUrl, type EventOf } from "@/lib/api-client/endpoint";
import { request, requestBytes } from "@/lib/client/api/http";
import type { LiveEvent } from "@/lib/domain/events";
import type { Session } from "@/lib/domain/session";
import type { UsageReport } from "@/lib/domain/usage";

const params = { id: "a" };

const session = await request("GET /sessions/{id}", { params });
expectTypeOf(session).toEqualTypeOf<Session>();
expectTypeOf(await request("GET /usage")).toEqualTypeOf<UsageReport>();
expectTypeOf(request("DELETE /sessions/{id}", { params })).toEqualTypeOf<Promise<void>>();
expectTypeOf<EventOf<"GET /sessions/{id}/events">>().toEqualTypeOf<LiveEvent>();
// @ts-expect-error The answer has no such field.
expectTypeOf(session.name);

// @ts-expect-error The path has no such method.
await request("PUT /sessions/{id}", { params });
// @ts-expect-error There is no such path.
await request("GET /session");
// @ts-expect-error A stream is not JSON.
await request("GET /events");
// @ts-expect-error JSON is not a file.
await requestBytes("GET /sessions/{id}", { params });

// @ts-expect-error The parameters are missing.
await request("GET /sessions/{id}");
// @ts-expect-error One parameter is missing.
await request("DELETE /sessions/{id}/messages/{messageId}", { params });
// @ts-expect-error The path has no parameters.
await request("GET /people", { params });
// @ts-expect-error The parameter has another name.
apiUrl("GET /recipes/{id}/export", { params: { name: "a" } });

await request("GET /usage", { query: { days: 7 } });
// @ts-expect-error The server coerces this field, but it still has a type.
await request("GET /usage", { query: { days: "a week" } });
// @ts-expect-error The query has no such field.
await request("GET /usage", { query: { weeks: 1 } });
// @ts-expect-error The query is required.
await request("GET /search");

await request("POST /sessions/{id}/stop", { params });
// @ts-expect-error There is no such scope.
await request("POST /sessions/{id}/stop", { params, body: { scope: "all" } });
// @ts-expect-error The body has no such field.
await request("POST /keys", { body: { name: "a", role: "admin" } });
// @ts-expect-error The body is required.
await request("POST /keys");
// @ts-expect-error The route takes no body.
await request("POST /tour", { body: {} });
// @ts-expect-error The route takes a file.
await request("POST /recipes", { body: { source: "" } });
