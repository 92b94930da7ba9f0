/** Resolves to whether the text really reached the clipboard. `control` is what was pressed. */
export async function copyText(text: string, control: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP there is no clipboard API, but the older command still copies a selection.
    // The field goes beside the control, so that it is inside any dialog's focus trap.
    const field = document.createElement("textarea");
    // What is copied is what is laid out, and `sr-only` alone would collapse the indentation.
    field.style.whiteSpace = "pre";
    control.after(Object.assign(field, { value: text, readOnly: true, className: "sr-only" }));
    field.focus({ preventScroll: true });
    field.select();
    const isCopied = document.execCommand("copy");
    control.focus({ preventScroll: true });
    field.remove();
    return isCopied;
  }
}
