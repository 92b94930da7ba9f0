import { Tabs } from "@base-ui/react/tabs";
import { Maximize2, Minimize2, X } from "lucide-react";
import type { ReactNode } from "react";
import { ThreadCount } from "@/components/comments/thread-count";
import { withQueryClient } from "@/components/shell/query-provider";
import { IconButton } from "@/components/ui/button";
import { ErrorBoundary } from "@/components/ui/error-boundary";
import {
  type InspectorTab,
  navigateInspector,
  useInspectorLocation,
} from "@/lib/client/inspector/location";
import { useLive, useLiveSession } from "@/lib/client/live/use-live";
import { Loading } from "./controls";
import { ExportMenu } from "./export-menu";
import { InspectorFrame } from "./frame";
import { Overview } from "./overview/overview";
import { TABS } from "./tabs";

const close = (): void => navigateInspector({ inspect: null });

export const InspectorPanel = withQueryClient(function InspectorPanel(): ReactNode {
  const { visit } = useLiveSession();
  const loaded = useLive((state) => state.loaded);
  const { tab, get } = useInspectorLocation();
  const isFull = get("full") !== null;
  const tabs = TABS.filter(({ isShared }) => !visit || !isShared || isShared(visit.link));
  const { id: openId, View } = tabs.find(({ id }) => id === tab) ?? tabs[0]!;

  return (
    <InspectorFrame onClose={close}>
      <Tabs.Root
        value={openId}
        onValueChange={(inspect: InspectorTab) => navigateInspector({ inspect })}
        className="flex min-h-0 flex-1 flex-col"
      >
        <div className="flex h-10 shrink-0 items-center gap-1 border-b ps-2 pe-1 @max-xl:ps-1 touch:h-12 touch:gap-0">
          <Tabs.List aria-label="Views" className="flex h-full min-w-0 flex-1 overflow-x-auto">
            {tabs.map(({ id, name, shortName, icon: Icon }) => (
              <Tabs.Tab
                key={id}
                value={id}
                title={name}
                className="flex shrink-0 items-center justify-center gap-1.5 border-y-2 border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-b-ink aria-selected:text-ink @max-xl:grow @max-xl:flex-col @max-xl:gap-0 @max-xl:px-0.5 @max-xl:text-[0.625rem]/3 @max-xl:*:first:h-5 @xl:@max-3xl:*:[svg]:hidden"
              >
                {id === "comments" ? <ThreadCount fallback={<Icon />} /> : <Icon />}
                <span className={shortName && "@max-3xl:sr-only"}>{name}</span>
                {shortName && (
                  <span aria-hidden className="@3xl:hidden">
                    {shortName}
                  </span>
                )}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <ExportMenu />
          <IconButton
            icon={isFull ? Minimize2 : Maximize2}
            label={isFull ? "Show the chat beside it" : "Fill the window"}
            className="max-lg:hidden"
            onClick={() => navigateInspector({ full: isFull ? null : "1" })}
          />
          <IconButton icon={X} label="Close the inspector" onClick={close} />
        </div>
        <Tabs.Panel
          value={openId}
          tabIndex={-1}
          className="flex min-h-0 flex-1 flex-col outline-none"
        >
          <Overview tab={openId} />
          <ErrorBoundary key={openId} name="This view" className="p-3">
            {loaded ? <View /> : <Loading />}
          </ErrorBoundary>
        </Tabs.Panel>
      </Tabs.Root>
    </InspectorFrame>
  );
});
