import type { ReactNode } from "react";
import { SessionUnavailable } from "@/components/chat/session-unavailable";

export default function SessionNotFound(): ReactNode {
  return <SessionUnavailable why="missing" />;
}
