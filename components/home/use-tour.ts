import { useRouter } from "next/navigation";
import { useStartTour } from "@/lib/client/api/chats";
import { sessionHref } from "@/lib/client/browser/hrefs";

/** Starts the tour and opens it. */
export function useTour(): { start: () => void; isStarting: boolean; error: Error | null } {
  const router = useRouter();
  const { mutate, isPending, isSuccess, error } = useStartTour();
  return {
    start: () => mutate(undefined, { onSuccess: ({ id }) => router.push(sessionHref(id)) }),
    isStarting: isPending || isSuccess,
    error,
  };
}
