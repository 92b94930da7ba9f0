import { memo, type ReactNode, useMemo } from "react";
import { KEYBOARD_SCROLL_PROPS } from "../keyboard";
import { useTypesetter } from "./libraries";

interface Props {
  tex: string;
  /** With its delimiters, which is what is shown if it cannot be typeset. */
  source: string;
  isDisplay: boolean;
}

export const Maths = memo(function Maths({ tex, source, isDisplay }: Props): ReactNode {
  const typesetter = useTypesetter(true);
  const formula = useMemo(() => typesetter?.typeset(tex, isDisplay), [typesetter, tex, isDisplay]);
  const className = isDisplay ? "maths-block" : "maths";
  if (!formula) return <span className={`${className} whitespace-pre-wrap`}>{source}</span>;
  return (
    <span
      key="typeset"
      ref={(frame) => frame?.replaceChildren(formula)}
      className={className}
      {...(isDisplay && KEYBOARD_SCROLL_PROPS)}
    />
  );
});
