import { Download, Eye, Pencil } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonAnchor, IconButton } from "@/components/ui/button";
import { usePopup } from "@/components/ui/popups";
import { ListRow } from "@/components/ui/query-list";
import { apiUrl } from "@/lib/api-client/endpoint";
import { request } from "@/lib/client/api/http";
import { sessionHref } from "@/lib/client/browser/hrefs";
import type { Recipe, ParameterValues } from "@/lib/domain/recipes";
import { RecipeDescription } from "./description";
import { StartForm } from "./index";
import { RecipeWarnings } from "./warnings";

interface Props {
  recipe: Recipe;
  onOpen: (anchor: HTMLElement) => void;
  buttons: ReactNode;
}

export function RecipeRow({ recipe, onOpen, buttons }: Props): ReactNode {
  const { id, name, title, warnings, missing, canChange } = recipe;
  const { canWrite } = useShell();
  const router = useRouter();
  const [startButton, form] = usePopup("dialog");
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
    </>
  );
  return (
    <ListRow title={title} facts={`@${name}`} below={below}>
      <div className="flex">
        <IconButton
          icon={canChange ? Pencil : Eye}
          label={`${canChange ? "Edit" : "View"} ${title}`}
          aria-haspopup="dialog"
          onClick={(event) => onOpen(event.currentTarget)}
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
        {buttons}
      </div>
      {canWrite && (
        <Button aria-label={`Start ${title}`} disabled={missing.length > 0} {...startButton}>
          Start
        </Button>
      )}
    </ListRow>
  );
}
