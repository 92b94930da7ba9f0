import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { Home } from "@/components/home/home";

export default async function HomePage(): Promise<ReactNode> {
  await requirePrincipal("/");
  return <Home />;
}
