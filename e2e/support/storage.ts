// What a server has stored, seen from outside it, in either runtime.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { createClient, type Client } from "@libsql/client";
import { IS_EDGE } from "./process";
import type { TestServer } from "./server";

/** One for each team that has been opened. */
export function databaseFiles({ dataDir }: TestServer) {
  if (!IS_EDGE) return [join(dataDir, "skein.db")];
  const folder = join(dataDir, "edge", "teams");
  const names = fs.readdirSync(folder).filter((name) => /^[\da-f]{64}\.sqlite$/.test(name));
  return names.map((name) => join(folder, name));
}

/** The database of a server that has one team. */
export function openStored(server: TestServer) {
  return createClient({ url: `file:${databaseFiles(server)[0]}`, timeout: 5_000 });
}

/** Every byte of the database, its log included. */
export function storedText(server: TestServer) {
  return databaseFiles(server)
    .flatMap((file) => [file, `${file}-wal`].filter((name) => fs.existsSync(name)))
    .map((file) => fs.readFileSync(file, "latin1"))
    .join();
}

/** All that lies beneath a folder of the file store, in which each chat has one under its id. */
export async function storedFiles(server: TestServer, folder: string): Promise<string[]> {
  if (!IS_EDGE) {
    const place = join(server.dataDir, "workspaces", folder);
    return fs.existsSync(place) ? fs.readdirSync(place, { recursive: true, encoding: "utf8" }) : [];
  }
  const sql = "select substr(path, length(?1) + 1) from edge_files where instr(path, ?1) = 1";
  const { rows } = await withStored(server, (database) => database.execute(sql, [`${folder}/`]));
  return rows.map((row) => row[0] as string);
}

/** Puts a small file at the top of a chat's workspace, with no trace in its conversation. */
export async function putFile(server: TestServer, chatId: string, name: string, text: string) {
  const folder = `${chatId}/files`;
  if (!IS_EDGE) {
    fs.mkdirSync(join(server.dataDir, "workspaces", folder), { recursive: true });
    return fs.writeFileSync(join(server.dataDir, "workspaces", folder, name), text);
  }
  const bytes = Buffer.from(text);
  const entry = (path: string, kind: string, size = 0) => ({
    sql: "insert or ignore into edge_files values (null, ?, ?, ?, ?, ?)",
    args: [path, path === chatId ? "" : dirname(path), kind, size, Date.now()],
  });
  const statements = [
    { sql: "delete from edge_files where path = ?", args: [`${folder}/${name}`] },
    entry(chatId, "folder"),
    entry(folder, "folder"),
    entry(`${folder}/${name}`, "file", bytes.length),
    { sql: "insert into edge_file_pieces values (last_insert_rowid(), 0, ?)", args: [bytes] },
  ];
  await withStored(server, (database) => database.batch(statements, "write"));
}

function withStored<Result>(server: TestServer, work: (database: Client) => Promise<Result>) {
  const database = openStored(server);
  return work(database).finally(() => database.close());
}
