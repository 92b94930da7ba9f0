import { type ReactNode, use } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { isSafeLink } from "@/lib/client/browser/hrefs";
import type { KeptFile } from "@/lib/domain/shown-files";
import { boxOf, ShownFilesContext, type MentionProps } from "./mention-context";

const ResolvedMention = onDemand<MentionProps & Pick<KeptFile, "image">>(
  async () => (await import("./shown-file")).ResolvedMention,
  {
    isDrawnByServer: true,
    fallback({ content, image }) {
      if ("words" in content) return content.words;
      return (
        image && <span className="inline-block max-w-full align-bottom" style={boxOf(image)} />
      );
    },
  },
);

/** A link or an image in Markdown, which may name a file of the workspace. */
export function FileMention(props: MentionProps): ReactNode {
  const files = use(ShownFilesContext);
  if (!files || isSafeLink(props.address)) return props.children;
  if (!Array.isArray(files)) return <ResolvedMention {...props} />;
  const file = files.find(({ address }) => address === props.address);
  if (!file) return props.children;
  return <ResolvedMention {...props} image={"image" in file ? file.image : undefined} />;
}
