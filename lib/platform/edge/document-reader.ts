import { MAX_IMAGE_BYTES } from "@/lib/domain/attachments";
import { formatOf } from "@/lib/domain/documents";
import { formatBytes, rasterTypeOf } from "@/lib/domain/files";
import type { DocumentReader } from "@/lib/tools/documents/reader";
import { Problem } from "@/lib/util/problem";
import type { Libraries } from "../common/documents/libraries";

/** Each file gets instances of its own, so that neither its words nor a trap reach another team. */
const libraries: Libraries = {
  async anydoc() {
    const anydoc = (await import("built:anydoc")).default();
    anydoc.initSync({ module: (await import("built:anydoc.wasm")).default });
    return anydoc;
  },
  async liteparse() {
    const liteparse = (await import("built:liteparse")).default();
    liteparse.initSync({ module: (await import("built:liteparse.wasm")).default });
    return liteparse;
  },
};

export const documentReader: DocumentReader = {
  async read(bytes) {
    if (!formatOf(bytes)) return null;
    return (await import("../common/documents/read")).readDocument(bytes, libraries);
  },
  async picture(bytes, page) {
    if (formatOf(bytes) === "pdf") {
      const { drawPdfPage } = await import("../common/documents/pdf");
      return drawPdfPage(bytes, page, await libraries.liteparse());
    }
    if (rasterTypeOf(bytes) && bytes.length <= MAX_IMAGE_BYTES) return { bytes, pages: 1 };
    const fit = `a PNG or JPEG of at most ${formatBytes(MAX_IMAGE_BYTES)}`;
    throw new Problem(
      422,
      `Converting this image needs a native library, which is absent at the edge. Save it as ${fit}.`,
    );
  },
};
