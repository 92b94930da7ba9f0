import type { ReactNode } from "react";
import type { NamedPerson } from "@/lib/domain/mentions";
import { useLabelOf } from "./use-label-of";

export function AuthorLabel({ author }: { author: NamedPerson }): ReactNode {
  return useLabelOf()(author);
}
