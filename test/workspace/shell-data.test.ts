import { isUtf8 } from "node:buffer";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { withoutStandIns, withStandIns } from "@/lib/platform/common/shell/stand-ins";
import { bundleCommand } from "@/scripts/build.js";
import { startWorkspace } from "./support";

beforeAll(bundleCommand, 60_000);

const SAMPLES = {
  "Latin-1": Buffer.from("b,Müller,£5\na,Zoë a,7\n", "latin1"),
  "UTF-8": Buffer.from("b,Müller à,日本😀\na,\ufffd Ã¼ \uef80,7\n"),
  "a byte-order mark": Buffer.from("\ufeffb,Müller,5\na,x a,7\n"),
  CRLF: Buffer.from("b,x,5\r\na,y a,7\r\n"),
  "binary data": Buffer.from([...Array.from({ length: 255 }, (_, at) => 255 - at), 10]),
};

const COMMANDS = String.raw`cp f g; sed -i s/a/b/ g; cat g
cat f | sed 's/a/é/'
sed '1s/^\xEF\xBB\xBF//' f
awk -F, '{print $2}' f
cut -d, -f1,3 f
sort f
tr a-z A-Z < f
tr -d '\015' < f
head -n 1 f
head -c 5 f | cat
cat f; echo é
cat -v f
sed $'s/\xef\xbb\xbf//' f; printf %s $'\xfc\303\274'
x=$(cat f); echo "$x"
while IFS= read -r line; do echo "$line"; done < f
while IFS=, read -ra cells; do echo "$cells"; done < f
while IFS= read -r line <&3; do echo "$line"; done 3< f
(exec < f; IFS= read -r a; IFS= read -r b; echo "$a$b")
mapfile -t lines < f; echo "$lines"
printf '\xef\xbb\xbf\374'; cat f
cat <(cat f); echo f | xargs cat; bash -c 'cat f'
cat f | md5sum; base64 f; gzip -c f | gunzip
cp f h; tar cf h.tar h; rm h; tar xf h.tar; cat h`.split("\n");

test.each(Object.entries(SAMPLES))("commands on %s write what the real ones do", async (_, f) => {
  const { sh, put, folder } = await startWorkspace();
  const script = COMMANDS.map((command, at) => `{ ${command}; } > out${at}`).join("\n");
  const real = tempFolder();
  fs.writeFileSync(join(real, "f"), f);
  execFileSync("bash", ["-c", script], {
    cwd: real,
    stdio: "ignore",
    env: { PATH: process.env.PATH, LC_ALL: "C" },
  });
  put({ f });
  expect(await sh(script)).toBe("[No output]");
  const written = (where: string) =>
    COMMANDS.map((command, at) => [command, fs.readFileSync(join(where, `out${at}`), "latin1")]);
  expect(written(folder)).toEqual(written(real));
});

test("any bytes become UTF-8, and come back as they were", () => {
  const byte = fc.constantFrom(
    0x61,
    0x80,
    0xbb,
    0xbd,
    0xbf,
    0xc3,
    0xe0,
    0xed,
    0xee,
    0xef,
    0xf0,
    0xf4,
  );
  fc.assert(
    fc.property(fc.array(byte, { maxLength: 40, size: "max" }), (bytes) => {
      const inside = withStandIns(Uint8Array.from(bytes));
      expect(isUtf8(inside)).toBe(true);
      expect([...withoutStandIns(inside)]).toEqual(bytes);
    }),
    { numRuns: 1_000, seed: 1 },
  );
});

test("a file of 120,000 lines is counted, cut and searched whole", async () => {
  const { sh, put } = await startWorkspace();
  const rows = Array.from({ length: 120_000 }, (_, at) => `${at}\tk${at % 2}\tsome text\tmore\n`);
  put({ "rows.tsv": rows.join("") });
  const script = `awk '{print $2}' rows.tsv | sort | uniq -c; cut -f1-3 rows.tsv | tail -n 1
    grep -c k1 rows.tsv; seq 200000 | wc -l; yes | head -n 1`;
  expect((await sh(script, 600)).split(/\s+/).join(" ").trim()).toBe(
    "60000 k0 60000 k1 119999 k1 some text 60000 200000 y",
  );
});

test.each([
  ["echo a | sed ':x;bx'", /sed: .*maximum iterations/],
  ["awk 'function f(n) { return n > 5000 ? 0 : f(n + 1) } BEGIN { print f(0) }'", /awk: .*depth/],
  ["jq . latin.json", /jq: input that is not UTF-8/],
  ["tail -c +2 latin.json", /tail: .*not supported/],
])("%s ends its pipeline with the cause, and nothing more is written", async (command, cause) => {
  const { sh, put, onDisk } = await startWorkspace();
  put({ "kept.txt": "kept", "latin.json": Buffer.from('"ü"', "latin1") });
  const answer = await sh(`${command} | wc -l > kept.txt; rm kept.txt`);
  expect(answer).toMatch(/^\[Exit code 126\]/);
  expect(answer).toMatch(cause);
  expect(onDisk("kept.txt")).toBe("kept");
});
