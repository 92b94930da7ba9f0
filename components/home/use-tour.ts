import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { request } from "@/lib/client/api/http";
import { sessionHref } from "@/lib/client/browser/hrefs";

/** Starts the tour and opens it. */
export function useTour(): { start: () => void; isStarting: boolean; error: Error | null } {
  const router = useRouter();
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: () => request("POST /tour"),
  });
  return {
    start: () => mutate(undefined, { onSuccess: ({ id }) => router.push(sessionHref(id)) }),
    isStarting: isPending || isSuccess,
    error,
  };
}
