import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js";
import { sha256Hex } from "../../lib/util/digest";
import { onPath } from "../../scripts/test-programs.js";
import { expect, test } from "../support/browser";
import { PNG } from "../support/files";
import { addPerson } from "../support/people";
import { expectProblem } from "../support/problem";
import { processesNamed } from "../support/process";
import { startServer } from "../support/server";
import { storedFiles } from "../support/storage";
import { rests } from "../support/waiting";
import { obedient, shell, workingChat, write, writePng } from "../support/working-chat";

test.beforeEach(({ skein }) => skein.play(obedient));

async function unzipped(answer: Promise<Response>) {
  const zip = new ZipReader(new BlobReader(await (await answer).blob()), { checkCrc32: true });
  const files: Record<string, string> = {};
  for (const entry of await zip.getEntries()) {
    if (!entry.directory) files[entry.filename] = await entry.getData(new TextWriter());
  }
  return files;
}

test("a file of any name and content is served as a download that cannot run", async ({
  skein,
}) => {
  const { server } = skein;
  const chat = await workingChat(server);
  const odd = `résumé "1";\r\nSet-Cookie: a=b\u202e'.html`;
  const script = "<svg onload='alert(1)'/>";
  await chat.run(write(odd, script), write("a.svg", script), write("a.png", script), writePng("b"));
  const get = (path: string) =>
    server.api(`${chat.path}/files/content?${new URLSearchParams({ path })}`);

  for (const path of [odd, "a.svg", "a.png"]) {
    const answer = await get(path);
    expect(Object.fromEntries(answer.headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": expect.stringMatching(/^attachment; /),
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    expect(await answer.text()).toBe(script);
  }
  expect((await get(odd)).headers.get("content-disposition")).toBe(
    `attachment; filename="r_sum_ _1____Set-Cookie_ a_b__.html"; filename*=UTF-8''r%C3%A9sum%C3%A9%20%221%22%3B__Set-Cookie%3A%20a%3Db_%27.html`,
  );
  const image = await get("b");
  expect(image.headers.get("content-type")).toBe("image/png");
  expect(Buffer.from(await image.arrayBuffer())).toEqual(PNG);
  await expectProblem(get("../../../secret"), 400, /outside the workspace/);
  await expectProblem(get("none"), 404, /does not exist/);
});

test("a folder comes as a zip, to those who may read the chat, until it is deleted", async ({
  skein: { server },
}) => {
  const chat = await workingChat(server);
  await chat.run(
    write("out/日本語.txt", "語"),
    write("out/..\\..\\up", ""),
    write("other.txt", "other"),
    shell("mkdir out/deep; seq 30000 > out/deep/n.txt"),
  );
  expect(await unzipped(server.api(`${chat.path}/files/zip?path=out`))).toEqual({
    "日本語.txt": "語",
    ".._.._up": "",
    "deep/n.txt": Array.from({ length: 30_000 }, (_, at) => `${at + 1}\n`).join(""),
  });
  const member = await addPerson(server);
  for (const route of ["files", "files/zip", "files/content?path=other.txt", "outputs/any"]) {
    await expectProblem(member.api(`${chat.path}/${route}`), 404, /no session/);
    await expectProblem(server.request(`${chat.path}/${route}`), 401, /Sign in/);
  }
  expect(await storedFiles(server, chat.id)).toContain("files/other.txt");
  await server.api(chat.path, { method: "DELETE" });
  await expect.poll(() => storedFiles(server, chat.id)).toEqual([]);
});

test("a link serves just the ticked files, a frozen one as they were, until revoked", async ({
  skein: { server },
}) => {
  const [chat, other] = [await workingChat(server), await workingChat(server)];
  await chat.run(write("out/a.txt", "first"), write("out/private.txt", "private"));
  const create = (terms: object) =>
    server.api(`${chat.path}/shares`, { body: { audience: "public", ...terms } });
  const share = async (terms: object) => (await create(terms)).json();
  const files = ["out/a.txt"];
  const [live, frozen] = [await share({ files }), await share({ files, live: false })];
  const [none, team] = [await share({ detail: "full" }), await share({ files, audience: "team" })];
  await expectProblem(
    create({ files: [...files, "out/z"], live: false }),
    404,
    /"out\/z" does not/,
  );
  await expectProblem(create({ files: ["out"] }), 409, /is a folder/);
  await chat.run(write("out/a.txt", "second"));

  const get = ({ token }: { token: string }, route: string, path = "", of = chat) =>
    server.request(`${of.path}/files${route}?${new URLSearchParams({ path, share: token })}`);
  for (const [link, text] of [
    [live, "second"],
    [frozen, "first"],
  ]) {
    expect(link.files).toEqual(files);
    expect(await (await get(link, "")).json()).toEqual({
      entries: [
        { path: files[0], kind: "file", size: text.length, modifiedAt: expect.any(Number) },
      ],
      total: 1,
    });
    expect(await (await get(link, "/content", "out/a.txt")).text()).toBe(text);
    expect(await unzipped(get(link, "/zip"))).toEqual({ "out/a.txt": text });
    await expectProblem(get(link, "/content", "out/private.txt"), 404, /does not exist/);
    await expectProblem(get(link, "", "out"), 404, /does not exist/);
    await expectProblem(get(link, "/content", "out/a.txt", other), 404, /no session/);

    await server.api(`/api/shares/${link.id}`, { method: "DELETE" });
    for (const route of ["", "/zip", "/content"]) await expectProblem(get(link, route), 401, /./);
  }
  expect(await unzipped(get(none, "/zip"))).toEqual({});
  await expectProblem(get(team, "/content", "out/a.txt"), 401, /for the team/);
  expect(await storedFiles(server, ".snapshots")).not.toContain(sha256Hex("first"));
});

test(
  "the real shell's processes die with the server, and its call never runs again",
  { tag: "@process" },
  async ({ skein }) => {
    test.skip(!onPath("bwrap"), "It needs bubblewrap.");
    const server = await startServer({ env: { ...skein.model.env, SKEIN_SHELL: "real" } });
    const chat = await workingChat(server);
    await server.api(`${chat.path}/approvals`, { method: "PATCH", body: { mode: "automatic" } });
    const name = `sleeper-${chat.id}`;
    await chat.ask(
      shell(`echo run >> log; setsid bash -c 'exec -a ${name} sleep 300' & sleep 300`),
    );
    await expect.poll(() => processesNamed(name)).toBe(1);
    await server.kill("SIGKILL", "process");
    await expect.poll(() => processesNamed(name)).toBe(0);

    await server.restart();
    await rests(server, chat.id);
    expect(await (await server.api(`${chat.path}/files/content?path=log`)).text()).toBe("run\n");
    await server.kill();
  },
);
