import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { SearchView } from "@/components/search/search-view";
import { searchHref } from "@/lib/client/browser/hrefs";

export const metadata: Metadata = { title: "Search" };

interface Props {
  searchParams: Promise<{ q?: unknown }>;
}

export default async function SearchPage({ searchParams }: Props): Promise<ReactNode> {
  const { q } = await searchParams;
  await requirePrincipal(searchHref(typeof q === "string" ? q : ""));
  return <SearchView />;
}
