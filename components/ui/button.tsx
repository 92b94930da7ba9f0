import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-ink text-canvas not-disabled:hover:bg-ink/85",
  outline: "border border-edge bg-raised text-ink shadow-card not-disabled:hover:bg-panel",
  ghost: "text-soft not-disabled:hover:bg-wash not-disabled:hover:text-ink aria-expanded:bg-wash",
  danger: "bg-bad text-canvas not-disabled:hover:bg-bad/85",
};

const SIZES = {
  small: "h-7 gap-1.5 rounded-md px-2 text-xs *:[svg]:size-3.5",
  medium: "h-8 gap-1.5 rounded-lg px-3 text-sm",
  large: "h-10 gap-2 rounded-lg px-4 text-sm",
  icon: "size-8 rounded-lg",
};

interface StyleProps {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

function classesOf({ variant = "outline", size = "medium", className = "" }: StyleProps): string {
  return `inline-flex shrink-0 items-center justify-center font-medium whitespace-nowrap transition-colors disabled:opacity-45 touch:min-h-11 touch:min-w-11 ${VARIANTS[variant]} ${SIZES[size]} ${className}`;
}

type ButtonProps = StyleProps & ComponentProps<"button">;

export function Button({ variant, size, className, ...props }: ButtonProps): ReactNode {
  return <button type="button" className={classesOf({ variant, size, className })} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button variant="ghost" size="icon" aria-label={label} title={label} {...props}>
      <Icon />
    </Button>
  );
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: StyleProps & ComponentProps<typeof Link>): ReactNode {
  return <Link prefetch={false} className={classesOf({ variant, size, className })} {...props} />;
}

/** For an address that is not a page of the app, which the router must leave to the browser. */
export function ButtonAnchor({
  variant,
  size,
  className,
  children,
  ...props
}: StyleProps & ComponentProps<"a">): ReactNode {
  return (
    <a className={classesOf({ variant, size, className })} {...props}>
      {children}
    </a>
  );
}
