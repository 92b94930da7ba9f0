import { type LucideIcon, Play, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { useShell } from "@/components/shell/shell-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorMessage } from "@/components/ui/callout";
import { Logo } from "@/components/ui/logo";
import { useTour } from "./use-tour";

/** The home page of a server that has no model yet. */
export function FirstRun(): ReactNode {
  const { canManage } = useShell();
  const tour = useTour();
  return (
    <div className="mx-auto flex max-w-xl flex-col items-center">
      <Logo size={40} />
      <h1 className="mt-5 text-xl font-semibold">Welcome to Skein</h1>
      <p className="mt-2 text-center text-base text-balance text-muted">
        Agents hand work to child agents and keep talking. You watch it live, and every result comes
        back.
      </p>
      <div className="mt-8 grid w-full gap-3 sm:grid-cols-2">
        <StartOption
          icon={Plug}
          title="Bring your own model"
          text="OpenAI, Anthropic, Google, or a model on your own machine."
        >
          {canManage ? (
            <ButtonLink href="/settings" variant="primary">
              Connect a model
            </ButtonLink>
          ) : (
            <p className="py-1.5 font-medium">Ask an admin to connect one.</p>
          )}
        </StartOption>
        <StartOption
          icon={Play}
          title="See it work first"
          text="Watch an agent hand out a job, with scripted replies. No key is needed."
        >
          <Button disabled={tour.isStarting} onClick={tour.start}>
            Take the tour
          </Button>
        </StartOption>
      </div>
      <ErrorMessage error={tour.error} className="mt-4" />
    </div>
  );
}

interface StartOptionProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children: ReactNode;
}

function StartOption({ icon: Icon, title, text, children }: StartOptionProps): ReactNode {
  return (
    <section className="flex flex-col card p-4">
      <h2 className="flex items-center gap-2 text-base font-semibold">
        <Icon className="text-accent" />
        {title}
      </h2>
      <p className="mt-1.5 mb-5 flex-1 text-muted">{text}</p>
      {children}
    </section>
  );
}
