import { oneLine } from "../../core/base/text/plain";

/** Notifications, input prompts and validation messages turn `[text](command:…)` into a link. */
export function withoutLinks(text: string, maxLength = 400): string {
  return oneLine(text, maxLength).replaceAll("](", "]\u200b(");
}

/** Quick picks turn `$(name)` into an icon. */
export function withoutIcons(text: string, maxLength = 200): string {
  return oneLine(text, maxLength).replaceAll("$(", "$\u200b(");
}
