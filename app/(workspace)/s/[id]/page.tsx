import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { SessionView } from "@/components/chat/session-view";
import { sessionHref } from "@/lib/client/addresses";
import { isProblem } from "@/lib/domain/problem";
import type { Session } from "@/lib/domain/session";
import { currentSkein } from "@/lib/host/current";

interface Props {
  params: Promise<{ id: string }>;
}

const findSession = cache(async (id: string): Promise<Session> => {
  const principal = await requirePrincipal(sessionHref(id));
  const { engine } = await currentSkein();
  try {
    return await engine.sessions.get(principal, id);
  } catch (error) {
    if (isProblem(error) && error.status === 404) notFound();
    throw error;
  }
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await findSession((await params).id)).title };
}

export default async function SessionPage({ params }: Props): Promise<ReactNode> {
  const session = await findSession((await params).id);
  return <SessionView key={session.id} initial={session} />;
}
