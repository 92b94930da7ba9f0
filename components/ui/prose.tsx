import {
  type ComponentProps,
  type ComponentType,
  createContext,
  createElement,
  lazy,
  type ReactNode,
  Suspense,
  use,
  useEffect,
  useState,
} from "react";
import { loadScript } from "@/lib/client/browser/scripts";
import type { Markdown } from "./markdown";
import { useHydrated } from "./use-hydrated";

type Props = ComponentProps<typeof Markdown>;

const load = (): Promise<typeof import("./markdown")> => loadScript(() => import("./markdown"));
const LazyMarkdown = lazy(async () => ({ default: (await load()).Markdown }));

/** React leaves the inside of such an element alone when it hydrates. */
const KEEP_SERVER_HTML = {
  dangerouslySetInnerHTML: { __html: "" },
  suppressHydrationWarning: true,
};

/** Code and tables have buttons, and maths and diagrams are drawn in the browser. */
const MAY_NEED_SCRIPT = /```|~~~|\n\n {4}|\$.*\$|\\[([]|\| ?:?-/;

/** A shared page loads the parser only for `MAY_NEED_SCRIPT` text, files, or later text. */
export function MarkdownOnDemand(props: Props): ReactNode {
  const [drawn] = useState(useHydrated() ? null : props);
  const { text, unfinished } = props;
  const [loaded, setLoaded] = useState<typeof import("./markdown")>();
  const needsScript = MAY_NEED_SCRIPT.test(text) || props.files !== undefined;
  useEffect(() => {
    if (needsScript) void load().then(setLoaded);
  }, [needsScript]);
  if (loaded) return <loaded.Markdown {...props} />;
  if (drawn?.text === text && drawn.unfinished === unfinished) {
    if (typeof window !== "undefined") return <div {...KEEP_SERVER_HTML} />;
    return (
      <div>
        <LazyMarkdown {...props} />
      </div>
    );
  }
  return <MarkdownInBrowser {...props} />;
}

/** Plain text from the server, and until the parser has arrived. */
export function MarkdownInBrowser(props: Props): ReactNode {
  const { text, className = "" } = props;
  const plain = <p className={`whitespace-pre-wrap wrap-anywhere ${className}`}>{text}</p>;
  if (!useHydrated()) return plain;
  return (
    <Suspense fallback={plain}>
      <LazyMarkdown {...props} />
    </Suspense>
  );
}

/** A page that draws all its text in the browser gives `Markdown` itself, and so never waits. */
export const ProseContext = createContext<ComponentType<Props>>(MarkdownOnDemand);

/** Markdown in a transcript. */
export function Prose(props: Props): ReactNode {
  return createElement(use(ProseContext), props);
}
