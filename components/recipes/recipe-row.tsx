import { Download, Eye, Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonAnchor, IconButton } from "@/components/ui/button";
import { Confirm, usePopup } from "@/components/ui/popups";
import { ListRow } from "@/components/ui/query-list";
import { apiUrl } from "@/lib/api-client/endpoint";
import { request } from "@/lib/client/api/http";
import { useDeleteRecipe } from "@/lib/client/api/recipes";
import { sessionHref } from "@/lib/client/browser/hrefs";
import type { Recipe, ParameterValues } from "@/lib/domain/recipes";
import { RecipeDescription } from "./description";
import { RecipeEditor, StartForm } from "./index";
import { RecipeWarnings } from "./warnings";

export function RecipeRow({ recipe }: { recipe: Recipe }): ReactNode {
  const { id, name, title, warnings, missing, canChange } = recipe;
  const { canWrite } = useShell();
  const router = useRouter();
  const [startButton, form] = usePopup("dialog");
  const [editButton, editor] = usePopup("dialog");
  const [isDeleting, setIsDeleting] = useState(false);
  const remove = useDeleteRecipe(id);
  const startChat = async (parameters: ParameterValues): Promise<void> => {
    const chat = await request("POST /sessions", { body: { recipe: id, parameters } });
    router.push(sessionHref(chat.id));
  };

  const below = (
    <>
      <p className="line-clamp-3 text-soft wrap-anywhere">
        <RecipeDescription recipe={recipe} />
      </p>
      <RecipeWarnings warnings={warnings} />
      {form && <StartForm {...form} recipe={recipe} verb="Start chat" onStart={startChat} />}
      {editor && <RecipeEditor {...editor} recipe={recipe} />}
      {isDeleting && (
        <Confirm
          title="Delete this recipe?"
          text={`“${title}” leaves the whole team's library. Chats that ran it keep their copy.`}
          verb="Delete"
          action={remove}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </>
  );
  return (
    <ListRow title={title} facts={`@${name}`} below={below}>
      <div className="flex">
        <IconButton
          icon={canChange ? Pencil : Eye}
          label={`${canChange ? "Edit" : "View"} ${title}`}
          {...editButton}
        />
        <ButtonAnchor
          variant="ghost"
          size="icon"
          href={apiUrl("GET /recipes/{id}/export", { params: { id } })}
          download
          aria-label={`Export ${title}`}
          title="Export"
        >
          <Download />
        </ButtonAnchor>
        {canChange && (
          <IconButton icon={Trash2} label={`Delete ${title}`} onClick={() => setIsDeleting(true)} />
        )}
      </div>
      {canWrite && (
        <Button aria-label={`Start ${title}`} disabled={missing.length > 0} {...startButton}>
          Start
        </Button>
      )}
    </ListRow>
  );
}
