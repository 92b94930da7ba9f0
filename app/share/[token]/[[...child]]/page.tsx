import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { findPrincipal } from "@/app/_pages/principal";
import { SharedView } from "@/components/sharing/shared-view";
import { signInHref } from "@/lib/client/browser/hrefs";
import { textOfMessage } from "@/lib/client/chat/transcript-rows";
import type { ShareVisit } from "@/lib/client/live/live-session";
import type { SnapshotEvent } from "@/lib/domain/events";
import { isNotice } from "@/lib/domain/message";
import { sharePath } from "@/lib/domain/share-paths";
import { parseStep } from "@/lib/domain/step-address";
import { currentSkein } from "@/lib/host/current-skein";
import { isProblem } from "@/lib/util/problem";
import { asTitle, pluralize } from "@/lib/util/text";

const DESCRIPTION_CHARS = 160;

interface Props {
  params: Promise<{ token: string; child?: string[] }>;
  searchParams: Promise<{ message?: string | string[] }>;
}

const openVisit = cache(
  async (token: string, childId: string | undefined, step: unknown): Promise<ShareVisit> => {
    const { shareTokens, sessions } = await currentSkein();
    try {
      const link = (await shareTokens.open(token, findPrincipal)) ?? notFound();
      const snapshot = await sessions.snapshot(link, childId ?? link.sessionId);
      return { token, link, snapshot };
    } catch (error) {
      if (!isProblem(error)) throw error;
      if (error.status === 401) redirect(signInHref(sharePath(token, childId, parseStep(step))));
      if (error.status === 404) notFound();
      throw error;
    }
  },
);

async function visitFor({ params, searchParams }: Props): Promise<ShareVisit> {
  const { token, child } = await params;
  return openVisit(token, child?.join("/"), (await searchParams).message);
}

function descriptionOf({ messages, cards, sessionId }: SnapshotEvent): string {
  const opening = messages.find((message) => !isNotice(message.notes) && textOfMessage(message));
  const words = asTitle(
    opening ? textOfMessage(opening) : "A shared conversation.",
    DESCRIPTION_CHARS,
  );
  const children = cards.filter(({ id }) => id !== sessionId).length;
  return children === 0 ? words : `${words} · ${pluralize(children, "child agent")}`;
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
