import { svgFileOf } from "@/components/charts/pictures";
import { showsSomething, summaryOf } from "@/components/children/result";
import type { ShownFiles } from "@/components/files/mention-context";
import { fileResolver } from "@/components/files/use-shown-file";
import { type FileRef, versionAddress } from "@/lib/client/api/file-urls";
import { requestBytes } from "@/lib/client/api/http";
import { loadScript } from "@/lib/client/browser/scripts";
import { type FileResolver, locateChart } from "@/lib/client/charts/chart-files";
import { writeDocx } from "@/lib/client/downloads/docx";
import { type Png, pngOf, SVG_TYPE } from "@/lib/client/downloads/png";
import { resultMarkdown } from "@/lib/client/downloads/result-markdown";
import { fileOf, saveFile } from "@/lib/client/downloads/save-file";
import type { LiveSession } from "@/lib/client/live/live-session";
import { parseDisplayableJson } from "@/lib/client/text/json-text";
import { formatBytes, rasterTypeOf } from "@/lib/domain/files";
import { drawableSvg } from "@/lib/domain/svg";
import { isProblem } from "@/lib/util/problem";

const MAX_MARKDOWN_BYTES = 2_000_000;

export interface WordSource {
  /** A text, a file that holds one, or a child's result. */
  markdown: string | FileRef | { json: string };
  files?: ShownFiles;
  /** By default, the session's. */
  title?: string;
}

/** With the images and charts that the page shows. It asks for nothing but the text's own files. */
export async function saveAsWord(source: WordSource, live: LiveSession): Promise<void> {
  const { files, title = live.get().session.title } = source;
  const fileAt = fileResolver(files, live);
  const text = await textOf(source);
  const document = await writeDocx(text, title, {
    image: (address) => imageAt(fileAt(address)).catch(unlessPassing),
    chart: (spec) => chartOf(spec, fileAt).catch(unlessPassing),
  });
  saveFile(fileOf(document, title, "docx", document.type));
}

async function textOf({ markdown, files }: WordSource): Promise<string> {
  if (typeof markdown === "string") return markdown;
  if ("path" in markdown) return readText(markdown);
  const { json } = markdown;
  const isMarkdown = (text: string): boolean =>
    showsSomething(text, Array.isArray(files) ? files : []);
  return summaryOf(json) ?? resultMarkdown(parseDisplayableJson(json) ?? json, isMarkdown);
}

function read(file: FileRef, bytes?: number): Promise<Uint8Array> {
  const { params, query } = versionAddress(file);
  return requestBytes("GET /sessions/{id}/files/content", { params, query: { ...query, bytes } });
}

async function readText(file: FileRef): Promise<string> {
  const bytes = await read(file, MAX_MARKDOWN_BYTES + 1);
  if (bytes.length > MAX_MARKDOWN_BYTES)
    throw new Error(`it is over ${formatBytes(MAX_MARKDOWN_BYTES)}.`);
  return (await loadScript(() => import("@/lib/util/decode-text"))).decodeText(bytes);
}

async function imageAt(file: ReturnType<FileResolver>): Promise<Png | undefined> {
  if (!file || "unavailable" in file) return undefined;
  const bytes = new Uint8Array(await read(file));
  const svg = drawableSvg(bytes);
  const image = await new Response(svg ?? bytes).blob();
  // One that is damaged is left out, as it is on the page.
  return pngOf(new Blob([image], { type: svg ? SVG_TYPE : rasterTypeOf(bytes) })).catch(
    () => undefined,
  );
}

async function chartOf(source: string, fileAt: FileResolver): Promise<Png> {
  return pngOf(await svgFileOf(locateChart(source, fileAt)));
}

/** A document must not lack a picture only because the connection failed for a moment. */
function unlessPassing(error: unknown): undefined {
  if (isProblem(error) && error.status < 500) return undefined;
  throw error;
}
