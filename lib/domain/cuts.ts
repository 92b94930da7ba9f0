import type { Truncation } from "./message";

export function covers({ from, through }: Truncation, seq: number): boolean {
  return from <= seq && seq <= through;
}
