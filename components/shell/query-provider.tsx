"use client";

import { QueryClient, QueryClientContext, QueryClientProvider } from "@tanstack/react-query";
import { type ComponentType, type ReactNode, use, useEffect, useState } from "react";
import { outageStore } from "@/lib/client/api/outages";
import { isProblem } from "@/lib/util/problem";

function newClient(): QueryClient {
  // A server on this machine answers with no network, and a request held back for later would
  // leave a message neither sent nor refused.
  const networkMode = "always";
  const retry = (failures: number, error: Error): boolean =>
    failures < 2 && isProblem(error) && error.status >= 500;
  return new QueryClient({
    defaultOptions: { queries: { networkMode, retry }, mutations: { networkMode } },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(newClient);
  useEffect(() => {
    const askAgain = (): void =>
      void client.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
    return outageStore.subscribe(askAgain);
  }, [client]);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

/** A shared page starts without React Query, so a part that loads later brings its own client. */
export function withQueryClient<Props extends object>(
  Part: ComponentType<Props>,
): ComponentType<Props> {
  return function WithQueries(props) {
    const part = <Part {...props} />;
    return use(QueryClientContext) ? part : <QueryProvider>{part}</QueryProvider>;
  };
}
