import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { NewRun } from "@/components/rows/new-run";
import { newRunHref } from "@/lib/client/browser/hrefs";

export const metadata: Metadata = { title: "Run a task over a sheet" };

interface Props {
  searchParams: Promise<{ chat?: unknown; path?: unknown }>;
}

export default async function NewRunPage({ searchParams }: Props): Promise<ReactNode> {
  const given = await searchParams;
  const [chat, path] = [given.chat, given.path].map((text) =>
    typeof text === "string" && text !== "" ? text : undefined,
  );
  await requirePrincipal(newRunHref(chat, path));
  return <NewRun sessionId={chat} path={path} />;
}
