import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { navigateInspector } from "@/lib/client/inspector/location";
import { describeOddReason } from "@/lib/client/inspector/odd-reasons";
import { useOddOnes } from "@/lib/client/inspector/use-outcomes";
import { useLive } from "@/lib/client/live/use-live";
import type { OddOne } from "@/lib/domain/odd-ones";
import { formatStep } from "@/lib/domain/step-address";
import { pluralize } from "@/lib/util/text";
import { LoadError } from "../controls";
import { ShortList, Topic, TopicButton, TopicNote } from "./topic";

const FIRST_SHOWN = 3;

/** The children that most deserve a look. It says nothing while none stands out. */
export function OddOnesOut(): ReactNode {
  const { data: { oddOnes, total } = { oddOnes: [], total: 0 }, error, refetch } = useOddOnes();
  if (total === 0 && !error) return null;
  return (
    <Topic icon={<ScanSearch className="size-3.5 text-warn" />} name="Odd ones">
      <LoadError error={error} refetch={refetch} />
      <ShortList first={FIRST_SHOWN} noun={["more odd one", "more odd ones"]}>
        {oddOnes.map((one) => (
          <Line key={one.childId} {...one} />
        ))}
      </ShortList>
      {total > oddOnes.length && (
        <TopicNote>{pluralize(total - oddOnes.length, "other")} stand out less.</TopicNote>
      )}
    </Topic>
  );
}

/** It opens the child, at the call that failed if one did. */
function Line({ childId, reasons }: OddOne): ReactNode {
  const label = useLive((state) => state.subtree.cards.get(childId)?.label);
  const failure = reasons.find((reason) => reason.kind === "tool");
  const at = failure ? formatStep(failure.step) : null;
  return (
    <TopicButton onClick={() => navigateInspector({ child: childId, at })}>
      <span className="min-w-0 text-soft wrap-anywhere">
        <bdi className="me-1 font-medium text-ink">{label}</bdi>{" "}
        {reasons.map(describeOddReason).join(" ")}
      </span>
    </TopicButton>
  );
}
