import { Tabs } from "@base-ui/react/tabs";
import { X } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { withQueries } from "@/components/shell/query-provider";
import { IconButton } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import {
  type InspectorTab,
  moveInspector,
  useInspectorAddress,
} from "@/lib/client/inspector-address";
import { useLive, useLiveSession } from "@/lib/client/use-live";
import { Frame } from "./frame";
import { TABS } from "./tabs";

const close = (): void => moveInspector({ inspect: null });

export const Panel = withQueries(function Panel(): ReactNode {
  const { visit } = useLiveSession();
  const loaded = useLive((state) => state.loaded);
  const { tab } = useInspectorAddress();
  const tabs = TABS.filter(({ teamOnly }) => !(teamOnly && visit));
  const { id: openId, View } = tabs.find(({ id }) => id === tab) ?? tabs[0]!;

  return (
    <Frame onClose={close}>
      <Tabs.Root
        value={openId}
        onValueChange={(inspect: InspectorTab) => moveInspector({ inspect })}
        className="flex min-h-0 flex-1 flex-col"
      >
        <div className="flex h-10 shrink-0 items-center gap-1 border-b ps-2 pe-1">
          <Tabs.List aria-label="Views" className="flex h-full min-w-0 flex-1 overflow-x-auto">
            {tabs.map(({ id, name, icon: Icon }) => (
              <Tabs.Tab
                key={id}
                value={id}
                title={name}
                className="group flex shrink-0 items-center gap-1.5 border-y-2 border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-b-ink aria-selected:text-ink"
              >
                <Icon />
                <span className="@max-xl:group-aria-[selected=false]:sr-only">{name}</span>
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <IconButton icon={X} label="Close the inspector" onClick={close} />
        </div>
        <Tabs.Panel
          value={openId}
          tabIndex={-1}
          className="flex min-h-0 flex-1 flex-col outline-none"
        >
          <Suspense fallback={<Loading />}>{loaded ? <View /> : <Loading />}</Suspense>
        </Tabs.Panel>
      </Tabs.Root>
    </Frame>
  );
});

function Loading(): ReactNode {
  return (
    <div className="px-4 py-2">
      <Skeleton label="Loading the inspector" bars={["h-5 w-2/3", "h-5", "h-5 w-1/2"]} />
    </div>
  );
}
