import { expect, test } from "vitest";
import { writeStreams } from "@/lib/platform/common/documents/compound-file";
import { read, reader, signal, textOf } from "./formats";

const MAIL = `From: =?UTF-8?Q?B=C3=BCro?= <office@example.com>
To: a@example.com, Sales <b@example.com>
Date: Fri, 1 Mar 2024 09:00:00 +0100
Subject: Offer
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=part

--part
Content-Type: text/html; charset=utf-8

<style>p { margin: 0 }</style><p>Pay <s>30</s>60 € per m<sup>2</sup>, see <a href="https://example.com/t">net_terms</a>.</p>
<table><tr><th>Debit</th><th>Credit</th></tr><tr><td></td><td>500</td></tr></table>
--part
Content-Disposition: attachment; filename="offer.pdf"

%PDF-
--part--
`;

test.each([
  ["UTF-8", Buffer.from(MAIL)],
  ["UTF-8 from Windows", Buffer.from(`\uFEFF${MAIL.replaceAll("\n", "\r\n")}`)],
  ["UTF-8 from an old Mac", Buffer.from(MAIL.replaceAll("\n", "\r"))],
  ["UTF-16", Buffer.from(`\uFEFF${MAIL}`, "utf16le")],
  ["big-endian UTF-16 with no mark", Buffer.from(MAIL, "utf16le").swap16()],
])("an EML in %s gives its fields, its body and the names of its attachments", async (_, bytes) => {
  expect(await read(bytes)).toEqual({
    format: "eml",
    text: `From: Büro <office@example.com>
To: a@example.com, Sales <b@example.com>
Date: Fri, 1 Mar 2024 09:00:00 +0100
Subject: Offer
Attachments: offer.pdf

Pay ~~30~~60 € per m², see [net_terms](https://example.com/t).

| Debit | Credit |
|  | 500 |
`,
    leftOut: ['The files attached to it are left out: "offer.pdf".'],
  });
});

test("every mail of a mailbox file is read", async () => {
  const entry = (subject: string) =>
    `From 1@xxx Fri Mar 01 09:00:00 2024\nReceived: by example.com\n${MAIL.replace("Offer", subject)}\n`;
  expect((await textOf(entry("One") + entry("Two"))).match(/^Subject: .*/gm)).toEqual([
    "Subject: One",
    "Subject: Two",
  ]);
});

test.each([
  ["a note", "From: me\nTo: you\n\nHello"],
  ["a patch", `From 0a1b Mon Sep 17 00:00:00 2001\n${MAIL}`],
  ["a log of HTTP", "Content-Type: text/html\nServer: x\n\nFrom: here"],
  ["code that quotes a PDF", 'const header = "%PDF-1.4\\n";'],
])("%s is no document", async (_, text) => {
  expect(await reader.read(Buffer.from(text), signal)).toBeNull();
});

test("a MSG gives its sender, its subject and its body", async () => {
  const field = (tag: string, text: string) => ({
    [`__substg1.0_${tag}001F`]: Buffer.from(text, "utf16le"),
  });
  const message = writeStreams({
    ...field("0C1A", "Büro"),
    ...field("0C1F", "office@example.com"),
    ...field("0037", "Offer"),
    ...field("1000", "Pay 60 €.\r\n"),
  });
  expect(await read(message)).toEqual({
    format: "msg",
    text: "From: Büro <office@example.com>\nSubject: Offer\n\nPay 60 €.\n",
    leftOut: [],
  });
});
