import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requirePrincipal } from "@/app/_pages/principal";
import { RecipeLibraryView } from "@/components/recipes/library";

export const metadata: Metadata = { title: "Recipes" };

export default async function RecipesPage(): Promise<ReactNode> {
  await requirePrincipal("/recipes");
  return <RecipeLibraryView />;
}
