import { expect } from "@playwright/test";
import { sha256Hex } from "../../lib/util/digest";
import { finish } from "../support/agents";
import { PNG } from "../support/files";
import { gate, startModel, type Reply, type ScriptedRequest } from "../support/model";
import { addPerson } from "../support/people";
import { startServer } from "../support/server";
import { putFile } from "../support/storage";

/**
 * Which links may show a marker.
 *
 * - `every`: all of them. These show that the search can find what is there.
 * - `full`: those at full detail.
 * - `above`: those to the chat, but none to its child.
 * - `above-full`: those to the chat at full detail.
 * - `later`: live ones, since it is stored after the others are frozen.
 * - `later-full`: live ones at full detail.
 * - `none`: no link. The owner sees it.
 * - `model`: nobody. The model's endpoint is sent it.
 */
export type Reach =
  | "every"
  | "full"
  | "above"
  | "above-full"
  | "later"
  | "later-full"
  | "none"
  | "model";

/** A chat with a marker in every kind of field. To cover a new field, `mark` it in the story. */
export async function startMarkedChat() {
  const markers = new Map<string, { reach: Reach; text: string }>();
  const mark = (reach: Reach, name: string, text = `marked-${name}-here`) => {
    markers.set(name, { reach, text });
    return text;
  };
  const gates = { start: gate(), draft: gate() };
  const failure = (status: number, message: string) => ({
    status,
    body: { error: { message } },
    headers: { "retry-after": "55" },
  });
  const delegate = (label: string): [string, unknown] => [
    "delegate",
    // An outage holds every agent on its model, so the one that meets it has its own.
    { label, task: `Be ${label}.`, ...(label === "Retrying" && { model: "openai/down" }) },
  ];
  const ids = { chat: "", shared: "" };

  async function* slow() {
    yield { reasoning: mark("later-full", "draft-reasoning"), text: mark("later", "draft") };
    await gates.draft.pass();
    yield {
      calls: [["final_output", { summary: mark("later", "later-result") }] as [string, unknown]],
    };
  }

  function quick({ called, userTexts }: ScriptedRequest): Reply {
    if (userTexts.length === 1) return mark("every", "grandchild-text");
    if (called.length > 0) return finish(mark("every", "result"));
    mark("none", "reminder", "text alone does not deliver a result");
    return { calls: [["final_output", { wrong: mark("full", "refused-result") }]] };
  }

  /** Each marker is joined as the script runs. */
  const joined = (text: string) => `${JSON.stringify(text.split("-"))}.join("-")`;
  const workflow = `phase(${joined(mark("every", "workflow-phase"))}); // ${mark("full", "workflow-script")}
    log(${joined(mark("full", "workflow-log"))});
    return ${joined(mark("full", "workflow-result"))};`;
  /** It passes on its child's error, which no link may show. */
  const telltale = `const [failure] = await parallel([() => agent("Be Broken.")]);
    log(failure.error);
    return failure;`;

  function filer({ called }: ScriptedRequest): Reply {
    if (called.length > 0) return finish(`Filed. [One](${ticked}) and [another](private.txt).`);
    return {
      calls: [
        ["edit_file", { path: "private.txt", old_text: "old", new_text: "new" }],
        ["read_file", { path: "long.txt" }],
        ["workflow", { script: workflow }],
        ["workflow", { script: telltale }],
      ],
    };
  }

  async function shared({ called, notices }: ScriptedRequest): Promise<Reply> {
    await gates.start.pass();
    if (called.length > 0) {
      const broken = /Child: (\w+) "Broken"/.exec(notices.join())?.[1];
      if (broken && !called.includes("agent_result"))
        return { calls: [["agent_result", { id: broken }]] };
      return "Waiting.";
    }
    const signed = {
      index: 99,
      id: "signed",
      function: { name: "list_agents", arguments: "{}" },
      extra_content: { signature: mark("model", "provider-data") },
    };
    return {
      reasoning: mark("full", "reasoning"),
      calls: [
        [mark("every", "tool-name"), { query: mark("full", "arguments") }],
        ["send_message", { to: ids.chat, text: "On it." }],
        ["ask_user", { question: mark("full", "question") }],
        ...["Quick", "Broken", "Retrying", "Slow", "Filer"].map(delegate),
      ],
      raw: `data: ${JSON.stringify({ choices: [{ index: 0, delta: { tool_calls: [signed] } }] })}\n\n`,
    };
  }

  const model = await startModel((request) => {
    const role = /Be (\w+)\./.exec(request.userTexts.join())?.[1];
    if (role === "Shared") return shared(request);
    if (role === "Quick") return quick(request);
    if (role === "Filer") return filer(request);
    if (role === "Slow") return slow();
    if (role === "Broken") return failure(400, mark("none", "error"));
    if (role === "Retrying") return failure(503, mark("none", "retry-cause"));
    if (role === "Sibling") return finish(mark("above", "sibling-result"));
    if (role === "Late") return finish("Done.");
    return mark("above", "inherited-reply");
  });
  const env = { ...model.env, OPENAI_API_KEY: mark("model", "model-key") };
  const server = await startServer({ env });
  const [owner, member, visitor] = [
    await addPerson(server, "admin", "Owner"),
    await addPerson(server, "member", `${mark("none", "email-as-name")}@example.com`),
    await addPerson(server, "member", "Visitor"),
  ];
  mark("none", "owner-id", owner.id);
  mark("none", "owner-email", owner.email);
  mark("none", "member-id", member.id);
  mark("none", "endpoint", new URL(model.baseUrl).host);
  mark("none", "context", "Your parent agent gets your result");
  mark("none", "facts", "Person asking");
  mark("none", "fork-preface", "You are now a child agent");
  mark("none", "system-prompt", "A child knows only the task that you write");
  mark("full", "notice-text", "Children still at work");

  const get = (id: string, rest = "") => owner.json(`/api/sessions/${id}${rest}`);
  const headers = { "skein-time-zone": mark("none", "time-zone", "Antarctica/Troll") };
  const post = (id: string, rest: string, body: object, by = owner) =>
    by.json(`/api/sessions/${id}${rest}`, { body, headers });
  const grandchildren = async () => (await get(ids.shared, "/children")).children as any[];
  const until = (read: () => Promise<unknown>, text: string) =>
    expect.poll(async () => JSON.stringify(await read())).toContain(text);

  /** Comments on the first message of a session that holds `text`, or on its first call. */
  async function comment(id: string, text: string, words: string, by = owner) {
    const { messages } = await get(id, "/messages?view=all");
    const { seq, parts } = messages.find((one: any) => JSON.stringify(one.parts).includes(text));
    const callId = parts.find(({ type }: any) => type === "tool-call")?.id;
    return post(id, "/comments", { seq, callId, text: words }, by);
  }

  const attachmentIds: string[] = [];
  async function upload(name: string, body: string | Buffer, by = owner): Promise<string> {
    const { id } = await by.json(`/api/uploads?name=${name}`, { body: Buffer.from(body) });
    attachmentIds.push(id);
    return id;
  }
  /** A picture still decodes with a marker after its end. */
  const picture = (reach: Reach, name: string, by = owner) =>
    upload(mark(reach, `${name}-name`), Buffer.concat([PNG, Buffer.from(mark(reach, name))]), by);

  const title = mark("above", "chat-title");
  const { id: recipe } = await owner.json("/api/recipes", {
    body: {
      title: mark("none", "recipe-title"),
      description: "Marked.",
      instructions: `${mark("none", "recipe-instructions")} {{ value }}`,
      parameters: [
        { key: "value", description: "", input_type: "string", requirement: "required" },
      ],
    },
  });
  const parameters = { value: mark("none", "recipe-value") };
  const settings = { title, recipe, parameters, memberIds: [member.id] };
  ids.chat = (await owner.json("/api/sessions", { body: settings })).id;
  mark("above", "chat-id", ids.chat);
  await post(ids.chat, "/messages", {
    text: mark("above", "inherited-message"),
    attachments: [await picture("above-full", "inherited-picture")],
  });
  await until(() => get(ids.chat), '"busy":false');
  ids.shared = (await post(ids.chat, "/children", { task: "Be Shared.", provider: "fork" })).id;
  const schema = {
    type: "object",
    properties: { summary: {}, [mark("none", "unused-field")]: {} },
  };
  await post(ids.chat, "/children", { task: "Be Sibling.", delivery: "caller", schema });

  const put = (name: string, text: string) => putFile(server, ids.chat, name, text);
  const ticked = mark("every", "ticked-file-name");
  await put(ticked, mark("every", "ticked-file"));
  await put(mark("none", "unticked-file-name"), "");
  await put("private.txt", `${mark("none", "unticked-file-and-its-diff")}\nold`);
  /** Of the two files that a child's result shows. */
  const digests = [
    mark("every", "shown-digest", sha256Hex(mark("every", "ticked-file"))),
    mark(
      "none",
      "unticked-digest",
      sha256Hex(`${mark("none", "unticked-file-and-its-diff")}\nnew`),
    ),
  ];
  await put(
    "long.txt",
    mark("full", "output-opening").padEnd(40_000) + mark("none", "output-rest"),
  );

  return {
    ticked,
    digests,
    server,
    model,
    owner,
    visitor,
    ids,
    markers,
    attachmentIds,

    /** Ends with one child in mid-reply and one waiting to call again. */
    async work() {
      gates.start.open();
      await until(() => get(ids.shared), "marked-question");
      const [ask] = (await get(ids.shared)).asks;
      mark("none", "standing-answer", ask.scopes.chat.key);
      const body = { allow: true, reach: "chat", text: mark("full", "tool-output") };
      await owner.api(`/api/sessions/${ids.shared}/asks/${ask.id}`, { body });
      const message = { text: mark("every", "message"), id: mark("none", "message-id") };
      const attachments = [
        await picture("full", "picture", member),
        await upload(mark("full", "file-name"), "", member),
        await upload("attached.txt", mark("none", "file-content"), member),
      ];
      await post(ids.shared, "/messages", { ...message, attachments }, member);
      for (const name of ["result", "retry-cause", "draft"]) {
        await until(grandchildren, `marked-${name}-here`);
      }
      await until(grandchildren, "Filed.");
      await until(() => get(ids.shared, "/messages"), "finalText");
      await post(ids.chat, "/messages", { text: mark("above", "pending"), mode: "quiet" });

      const words = `${mark("every", "comment")} @${member.name} @Owner`;
      mark("every", "comment-thread", (await comment(ids.shared, "Be Shared.", words, member)).id);
      await comment(ids.shared, "marked-arguments", mark("full", "comment-on-call"));
      await comment(ids.shared, "marked-error", mark("none", "comment-on-failure"));
      await comment(ids.chat, "marked-inherited-message", mark("above", "comment-above"));
    },

    async workOn() {
      await put(ticked, `${mark("every", "ticked-file")} ${mark("later", "later-file")}`);
      await comment(ids.shared, "Be Shared.", mark("later", "comment-later"));
      gates.draft.open();
      await until(grandchildren, "marked-later-result");
      await post(ids.shared, "/children", {
        task: "Be Late.",
        label: mark("later", "later-label"),
      });
      await post(ids.shared, "/messages", {
        text: mark("later", "later-message"),
        attachments: [await picture("later-full", "later-picture")],
      });
      await until(() => get(ids.shared, "/messages?limit=5"), "marked-later-message");
    },

    /** The addresses of a session's long answers. */
    async outputPaths(id: string) {
      const { messages } = await get(id, "/messages");
      const callIds = messages.flatMap(({ notes, parts }: any) =>
        notes.output ? parts[0].callId : [],
      );
      return callIds.map((callId: string) => `/api/sessions/${id}/outputs/${callId}`);
    },

    /** Of the whole tree. */
    async sessionIds(id = ids.chat): Promise<string[]> {
      const { children } = await get(id, "/children");
      const below = await Promise.all(children.map((child: any) => this.sessionIds(child.id)));
      return [id, ...below.flat()];
    },
  };
}
