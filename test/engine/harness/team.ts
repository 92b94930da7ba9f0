import { onTestFinished } from "vitest";
import type { Person, TeamRole } from "@/lib/domain/principal";
import type { Skein } from ".";

/** Someone with an account, whose id is their name in lower case. */
export async function addPerson({ database }: Skein, name: string, role: TeamRole = "member") {
  const id = name.toLowerCase().replace(/\W+/g, "-");
  await database.execute(
    `insert into users (id, created_at, updated_at, name, email, email_verified, role, is_first_admin)
      values (?, 0, 0, ?, ?, 0, ?, 0)`,
    id,
    name,
    `${id}@example.com`,
    role,
  );
  return { kind: "person", id, name, role, isFirstAdmin: false } satisfies Person;
}

/** Collects a stream's events until the test ends, or `leave` is called. */
export function listenTo(stream: ReadableStream<Uint8Array>) {
  const events: any[] = [];
  const reader = stream.getReader();
  void (async () => {
    for (let frame = await reader.read(); !frame.done; frame = await reader.read()) {
      events.push(JSON.parse(new TextDecoder().decode(frame.value).slice("data:".length)));
    }
  })();
  const leave = () => reader.cancel();
  onTestFinished(leave);
  return { events, leave, ofType: (type: string) => events.filter((one) => one.type === type) };
}
