import type { ReactNode } from "react";
import { Gone } from "@/components/chat/gone";

export default function SessionNotFound(): ReactNode {
  return <Gone why="missing" />;
}
