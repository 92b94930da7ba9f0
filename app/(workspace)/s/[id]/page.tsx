import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { SessionView } from "@/components/chat/session-view";
import { sessionHref } from "@/lib/client/browser/hrefs";
import type { Session } from "@/lib/domain/session";
import { parseStep } from "@/lib/domain/step-address";
import { currentSkein } from "@/lib/host/current-skein";
import { isProblem } from "@/lib/util/problem";

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ message?: unknown; mention?: unknown }>;
}

const findSession = cache(async (id: string, step: unknown): Promise<Session> => {
  const principal = await requirePrincipal(sessionHref(id, parseStep(step)));
  const { sessions } = await currentSkein();
  try {
    return await sessions.get(principal, id);
  } catch (error) {
    if (isProblem(error) && error.status === 404) notFound();
    throw error;
  }
});

async function sessionOf({ params, searchParams }: Props): Promise<Session> {
  return findSession((await params).id, (await searchParams).message);
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await sessionOf(props)).title };
}

export default async function SessionPage(props: Props): Promise<ReactNode> {
  const session = await sessionOf(props);
  const { mention } = await props.searchParams;
  // A message has no place in the history yet when it is sent, so a mark knows only its id.
  if (typeof mention === "string") {
    const principal = await requirePrincipal(sessionHref(session.id));
    const { sessions } = await currentSkein();
    redirect(sessionHref(session.id, await sessions.messageSeq(principal, session.id, mention)));
  }
  return <SessionView key={session.id} initial={session} />;
}
