import type { TestServer } from "./server";
import { openStored } from "./storage";

/** A chat of "Remark 1." to "Remark <count>.", written while the server is down. */
export async function longChat(server: TestServer, count: number): Promise<string> {
  const { id } = await server.json("/api/sessions", { body: { title: "Long" } });
  await server.kill();
  const database = openStored(server);
  await database.batch([
    `with recursive places (seq) as (select 1 union all select seq + 1 from places limit ${count})
      insert into messages (session_id, seq, id, role, user_visible, agent_visible, created_at, author, notes, parts)
      select '${id}', seq, 'm' || seq, iif(seq % 2, 'user', 'assistant'), 1, 1, 0,
        '{"kind":"person","id":"operator","name":"Operator"}', '{}',
        json_array(json_object('type', 'text', 'text', 'Remark ' || seq || '.')) from places`,
    `update sessions set last_seq = ${count} where id = '${id}'`,
  ]);
  database.close();
  await server.restart();
  return id;
}
