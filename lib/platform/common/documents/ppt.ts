// A PowerPoint 97 file is a tree of records, after [MS-PPT].
import { uint32s, writeStreams, type Streams } from "./compound-file";
import { slideLabel, type MarkedDocument } from "./marks";
import { damaged, locked } from "./refusals";

const HEADER_BYTES = 8;
const ENCRYPTED = 0xf3d1c4df;
const TYPE = { slide: 0x03f3, textHeader: 0x0f9f, text: 0x0fa0, slideList: 0x0ff0 };
/** The first half of a header, for a record that holds others. A list of masters or notes has more bits. */
const CONTAINER = 0xf;
const OTHER_TEXT = 4;

const LOST =
  "In this older format, comments and link addresses are left out, tables lose their rows, and superscripts read as plain text. Save it as PPTX to have them read.";

/** Numbers the slides, in a copy of their list that takes its place. */
export function markPpt(streams: Streams): MarkedDocument {
  const [main, user] = [streams.get("PowerPoint Document"), streams.get("Current User")];
  if (!main || !user) throw damaged();
  if (user.readUInt32LE(12) === ENCRYPTED) throw locked();
  const pointer = pointerToDocument(main, user.readUInt32LE(16));
  const document = recordAt(main, main.readUInt32LE(pointer));
  const parts = childrenOf(document).map((part) =>
    typeOf(part) === TYPE.slideList && part.readUInt16LE() === CONTAINER ? numbered(part) : part,
  );
  main.writeUInt32LE(main.length, pointer);
  const changed = Buffer.concat([main, record(typeOf(document), parts, CONTAINER)]);
  const bytes = writeStreams({ "PowerPoint Document": changed, "Current User": user });
  return { bytes, leftOut: [LOST] };
}

/** Each save adds an edit, with a directory of the records that it wrote. The last one counts. */
function pointerToDocument(main: Buffer, lastEdit: number): number {
  const id = main.readUInt32LE(lastEdit + 24);
  for (let edit = lastEdit, later = Infinity; edit > 0 && edit < later;) {
    const directory = main.readUInt32LE(edit + 20);
    const end = directory + recordAt(main, directory).length;
    for (let at = directory + HEADER_BYTES; at < end;) {
      const [first, count] = [main.readUInt32LE(at) & 0xfffff, main.readUInt32LE(at) >>> 20];
      if (id >= first && id < first + count) return at + 4 * (1 + id - first);
      at += 4 * (1 + count);
    }
    [later, edit] = [edit, main.readUInt32LE(edit + 16)];
  }
  throw damaged();
}

function numbered(list: Buffer): Buffer {
  let slides = 0;
  const parts = childrenOf(list).flatMap((part) => {
    if (typeOf(part) !== TYPE.slide) return [part];
    const label = Buffer.from(slideLabel(++slides), "utf16le");
    return [part, record(TYPE.textHeader, [uint32s([OTHER_TEXT])]), record(TYPE.text, [label])];
  });
  return record(TYPE.slideList, parts, CONTAINER);
}

function recordAt(bytes: Buffer, at: number): Buffer {
  return bytes.subarray(at, at + HEADER_BYTES + bytes.readUInt32LE(at + 4));
}

function typeOf(one: Buffer): number {
  return one.readUInt16LE(2);
}

function childrenOf(parent: Buffer): Buffer[] {
  const children: Buffer[] = [];
  for (let at = HEADER_BYTES; at + HEADER_BYTES <= parent.length;) {
    const next = recordAt(parent, at);
    children.push(next);
    at += next.length;
  }
  return children;
}

function record(type: number, parts: Buffer[], kind = 0): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([uint32s([type * 0x10000 + kind, body.length]), body]);
}
