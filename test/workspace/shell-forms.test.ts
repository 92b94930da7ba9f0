import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { tempFolder } from "@/e2e/support/process";
import { bundleCommand } from "@/scripts/build.js";
import { startWorkspace } from "./support";

beforeAll(bundleCommand, 60_000);

const FILES = {
  f: "pear 3\napple 10\nfig 007\napple 7\nplüm\n",
  "two.sh": 'read -r a; read -r b; echo "$b|$a"\n',
  "open.sh": 'exec 3< f; read -r a <&3; read -r b <&3; echo "$b|$a"\n',
};

const COMMANDS = String.raw`awk 'NR==FNR{a[$1];next} $1 in a' f f
awk '{a[$1]++} END{print length(a), "length(a)"}' f
awk '/length/ || length > 7' f
awk -v OFS='\t' -v FS=p -v ORS=';' '{print $2, $1}' f
awk '$2=="7"' f
echo 'a.b|c' | awk -F. '{print $2}'
echo 'a.b|c' | awk 'BEGIN{FS=OFS="|"} {print $2, $1}'
sed 's/p/\\"/g; s/e/\\&/; s/g/\\n/' f
sed 's/\<fig\>/\<b\>/' f
sed -e '/fig/a\tail' -e '1i\    new' f
sed '2,3c\one line' f
grep '\<fig\>' f
mkdir -p d/.a/.b d/skip/.c; echo x | tee d/.a/.b/y d/.z d/skip/.c/y; grep -r --exclude-dir skip x d | sort
cut -d' ' -f2,1 f; cut -s -d' ' -f2 f; cut -c-2 f
xargs -I{} echo '[{}]' < f; xargs -n3 < f
od -An -tx1 f
. ./two.sh < f; cat f | source ./two.sh
chmod +x open.sh; ./open.sh
set -e; read -r -d '' a < f || echo "$a"; eval 'read a < /dev/null || echo none'
bash -c 'set -e; read a < /dev/null; echo on' || echo ended
set -e; g() { false; echo on; return 3; }; g || echo $?
mkdir e; (cd e; echo a) > made; cat made; ls e
for d in e; do (cd $d; echo b); done > made; cat made
read -a p -r <<< "ä ö"; echo "$p"
case a/ in */) echo "$'\xfc'" ;; esac`.split("\n");

test("common forms give what the real programs give", async () => {
  const { sh, put, onDisk } = await startWorkspace();
  const script = COMMANDS.map((command, at) => `(${command}) > out${at}`).join("\n");
  const real = tempFolder();
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(join(real, name), text);
  execFileSync("bash", ["-c", script], {
    cwd: real,
    stdio: "ignore",
    env: { PATH: process.env.PATH, LC_ALL: "C" },
  });
  put(FILES);
  expect(await sh(script)).toBe("[No output]");
  expect(COMMANDS.map((command, at) => [command, onDisk(`out${at}`)])).toEqual(
    COMMANDS.map((command, at) => [command, fs.readFileSync(join(real, `out${at}`), "utf8")]),
  );
});

test("a form that would go wrong is refused, and changes nothing", async () => {
  const { sh, put, onDisk } = await startWorkspace();
  put({ ...FILES, "clean.sh": "rm -r */" });
  for (const command of [
    "rm -r */",
    "./clean.sh",
    "x=08; echo $((${x#0} + 1)) > f",
    "sed -i.bak s/a/b/ f",
    String.raw`sed -i 's/./\U&/' f`,
    String.raw`sed -i -E 's/(p)\1/p/' f`,
    "sed -i s/p/b/2g f",
    "sed -i '/pear/,/fig/c x' f",
    "awk -v RS= '{print NF}' f",
    "awk '{a[NR]=$1} END{asort(a); print a[1]}' f",
    "od -x f",
    "exec > f",
    "{ cd /tmp; ls; } > f",
    "for d in /tmp; do cd $d; done >> f",
    "exec 3< f; eval 'read a <&3'",
    "exec < f; . ./two.sh",
  ]) {
    expect(await sh(`${command}; rm f`), command).toMatch(
      /^\[Exit code 126\]\n.* is not supported/,
    );
    expect(onDisk("f"), command).toBe(FILES.f);
  }
});

test("file tells Latin-1 from UTF-8", async () => {
  const { sh, put } = await startWorkspace();
  put({ old: Buffer.from("Müller\n", "latin1"), new: "Müller\n" });
  expect(await sh("file old new")).toBe("old: ISO-8859 text\nnew: UTF-8 Unicode text");
});
