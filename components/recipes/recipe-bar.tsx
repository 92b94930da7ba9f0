import { BookOpen, Info } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button } from "@/components/ui/button";
import { Callout, ErrorMessage } from "@/components/ui/callout";
import { KEYBOARD_SCROLL_PROPS } from "@/components/ui/keyboard";
import { Sheet } from "@/components/ui/popups/sheet";
import { usePopup } from "@/components/ui/popups/use-popup";
import { useUsedRecipe } from "@/lib/client/api/recipes";
import { outbox } from "@/lib/client/outbox/outbox";
import { useUnsent } from "@/lib/client/outbox/use-unsent";
import type { UsedRecipe } from "@/lib/domain/recipes";
import type { Session } from "@/lib/domain/session";
import { SOURCE_CLASSES } from "./editor";

const BANNER = /^message:\s*/i;

/** The recipe that a session runs, and its activities while the chat waits for a request. */
export function RecipeBar({ session }: { session: Session }): ReactNode {
  const { canWrite } = useShell();
  const { data: recipe, error } = useUsedRecipe(session.id);
  const [button, sheet] = usePopup("dialog");
  const isSending = useUnsent(session.id).length > 0;
  if (!recipe) return <ErrorMessage error={error} className="px-3" />;
  const activities = canWrite && session.status === "idle" ? recipe.activities : [];
  const banner = activities.find((activity) => BANNER.test(activity));
  const starters = activities.filter((activity) => activity.trim() && !BANNER.test(activity));
  return (
    <>
      {banner && session.usage.inputTokens === 0 && (
        <Callout tone="plain" icon={Info}>
          {banner.replace(BANNER, "")}
        </Callout>
      )}
      <div className="-m-1 flex gap-1.5 overflow-x-auto p-1 [scrollbar-width:thin]">
        <Button
          variant="ghost"
          size="small"
          title="See the version and the values that it runs"
          {...button}
        >
          <BookOpen />
          Recipe
        </Button>
        {starters.map((text, at) => (
          <Button
            key={at}
            size="small"
            title={text}
            disabled={isSending}
            onClick={() => outbox.add({ sessionId: session.id, text, attachments: [] })}
          >
            <span className="max-w-72 truncate">{text}</span>
          </Button>
        ))}
      </div>
      {sheet && (
        <Sheet
          {...sheet}
          label={recipe.title}
          header={<h2 className="flex-1 truncate font-semibold">{recipe.title}, as it ran</h2>}
        >
          <UsedRecipeDetails recipe={recipe} />
        </Sheet>
      )}
    </>
  );
}

function UsedRecipeDetails({ recipe: { values, source } }: { recipe: UsedRecipe }): ReactNode {
  return (
    <div className="overflow-y-auto" {...KEYBOARD_SCROLL_PROPS}>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 border-b p-4 empty:hidden">
        {Object.entries(values).map(([key, value]) => (
          <Fragment key={key}>
            <dt className="text-muted">{key}</dt>
            <dd className="whitespace-pre-wrap wrap-anywhere">{value}</dd>
          </Fragment>
        ))}
      </dl>
      <pre className={SOURCE_CLASSES}>{source}</pre>
    </div>
  );
}
