import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { SharedView } from "@/components/sharing/shared-view";
import { landingSeqIn, signInHref } from "@/lib/client/addresses";
import type { Visit } from "@/lib/client/live-session";
import { wordsOf } from "@/lib/client/transcript";
import type { SnapshotEvent } from "@/lib/domain/events";
import { isProblem } from "@/lib/domain/problem";
import { sharePath } from "@/lib/domain/share-paths";
import { asTitle, countOf } from "@/lib/domain/text";
import { currentSkein } from "@/lib/host/current";

const DESCRIPTION_CHARS = 160;

interface Props {
  params: Promise<{ token: string; child?: string[] }>;
  searchParams: Promise<{ message?: string | string[] }>;
}

const openVisit = cache(
  async (token: string, childId: string | undefined, seq: number | null): Promise<Visit> => {
    const { links, engine } = await currentSkein();
    try {
      const link = (await links.open(token, findPrincipal)) ?? notFound();
      const snapshot = await engine.sessions.snapshot(link, childId ?? link.sessionId);
      return { token, link, snapshot };
    } catch (error) {
      if (!isProblem(error)) throw error;
      if (error.status === 401) redirect(signInHref(sharePath(token, childId, seq)));
      if (error.status === 404) notFound();
      throw error;
    }
  },
);

async function visitFor({ params, searchParams }: Props): Promise<Visit> {
  const { token, child } = await params;
  return openVisit(token, child?.join("/"), landingSeqIn((await searchParams).message));
}

function descriptionOf({ messages, cards, sessionId }: SnapshotEvent): string {
  const opening = messages.find((message) => !message.notes.delivered && wordsOf(message));
  const words = asTitle(opening ? wordsOf(opening) : "A shared conversation.", DESCRIPTION_CHARS);
  const children = cards.filter(({ id }) => id !== sessionId).length;
  return children === 0 ? words : `${words} · ${countOf(children, "child agent")}`;
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { snapshot } = await visitFor(props);
  const preview = { title: snapshot.session.title, description: descriptionOf(snapshot) };
  return {
    ...preview,
    openGraph: { ...preview, type: "article", siteName: "Skein" },
    robots: { index: false, follow: false },
    referrer: "no-referrer",
  };
}

export default async function SharedPage(props: Props): Promise<ReactNode> {
  const visit = await visitFor(props);
  const principal = await findPrincipal();
  const role = principal?.kind === "person" ? principal.role : null;
  return <SharedView key={visit.snapshot.sessionId} visit={visit} role={role} />;
}
