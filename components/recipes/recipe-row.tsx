import { Download, Eye, Pencil, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useWorkspace } from "@/components/shell/workspace";
import { Button, ButtonAnchor, IconButton } from "@/components/ui/button";
import { Row } from "@/components/ui/list";
import { Confirm, usePopup } from "@/components/ui/popups";
import { sessionHref } from "@/lib/client/addresses";
import { request } from "@/lib/client/http";
import { useDeleteRecipe } from "@/lib/client/recipes";
import type { Recipe, Values } from "@/lib/domain/recipes";
import type { Session } from "@/lib/domain/session";
import { Description } from "./description";
import { Editor, StartForm } from "./index";
import { Warnings } from "./warnings";

export function RecipeRow({ recipe }: { recipe: Recipe }): ReactNode {
  const { id, name, title, warnings, missing, canChange } = recipe;
  const { canWrite } = useWorkspace();
  const router = useRouter();
  const [startButton, form] = usePopup("dialog");
  const [editButton, editor] = usePopup("dialog");
  const [isDeleting, setIsDeleting] = useState(false);
  const remove = useDeleteRecipe(id);
  const startChat = async (parameters: Values): Promise<void> => {
    const chat = await request<Session>("POST", "/sessions", { recipe: id, parameters });
    router.push(sessionHref(chat.id));
  };

  const below = (
    <>
      <p className="line-clamp-3 text-soft wrap-anywhere">
        <Description recipe={recipe} />
      </p>
      <Warnings warnings={warnings} />
      {form && <StartForm {...form} recipe={recipe} verb="Start chat" onStart={startChat} />}
      {editor && <Editor {...editor} recipe={recipe} />}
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
    <Row title={title} facts={`@${name}`} below={below}>
      <div className="flex">
        <IconButton
          icon={canChange ? Pencil : Eye}
          label={`${canChange ? "Edit" : "View"} ${title}`}
          {...editButton}
        />
        <ButtonAnchor
          variant="ghost"
          size="icon"
          href={`/api/recipes/${id}/export`}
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
    </Row>
  );
}
