import { diffWordsWithSpace } from "diff";
import type { Difference } from "../../core/read/memories/history";
import { html, toHtml, type Html } from "../../core/base/text/html";
import { showValue } from "../../core/base/text/plain";

export function difference({ field, before, after }: Difference): Html {
  if (field === "content" && typeof after === "string") {
    const text = typeof before === "string" ? rewording(before, after) : toHtml(after);
    return html`<div class="text difference">${text}</div>`;
  }
  const was = before !== undefined && before !== null && html`<del>${showValue(before)}</del>`;
  const is = after !== undefined && after !== null && html`<ins>${showValue(after)}</ins>`;
  return html`<div class="difference"><span class="quiet">${field}</span> ${was} ${is}</div>`;
}

/** Changes with only a short word between them are shown as one, which reads far better than word by word. */
function rewording(before: string, after: string): Html[] {
  // The comparison gives up on two long texts with little in common, which are then shown whole.
  const parts = diffWordsWithSpace(before, after, { maxEditLength: 400 });
  const pieces: Html[] = [];
  let [was, is] = parts ? ["", ""] : [before, after];
  const flush = () => {
    pieces.push(html`${was && html`<del>${was}</del>`}${was && is && " "}${is && html`<ins>${is}</ins>`}`);
    [was, is] = ["", ""];
  };
  parts?.forEach(({ value, added, removed }, index) => {
    const isShortGap = was + is !== "" && value.trim().length <= 2 && index < parts.length - 1;
    if (added || removed || isShortGap) [was, is] = [was + (added ? "" : value), is + (removed ? "" : value)];
    else {
      flush();
      pieces.push(html`${value}`);
    }
  });
  flush();
  return pieces;
}

/** A text, with the words that another lacks marked. */
export function withDifferencesMarked(text: string, other: string): Html[] {
  const parts = diffWordsWithSpace(other, text, { maxEditLength: 400 }) ?? [
    { value: text, added: false, removed: false },
  ];
  const pieces: { value: string; added: boolean }[] = [];
  for (const { value, added } of parts.filter(({ removed }) => !removed)) {
    const last = pieces.at(-1);
    // The space between two marked words is marked with them.
    if (last && (last.added === added || (last.added && value.trim() === ""))) last.value += value;
    else pieces.push({ value, added });
  }
  return pieces.map(({ value, added }) => (added ? html`<mark>${value}</mark>` : html`${value}`));
}
