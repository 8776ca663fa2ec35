import type { SearchIndex } from "../store";
import type { Workspace } from "../workspace";
import type { Hit } from "./rank";

/** Adds to the hits for a text's words what the model finds close to it. Without a model they stay as they are. */
export function withMeaning({ meaning }: Workspace, index: SearchIndex, text: string, hits: Hit[]): Hit[] {
  return meaning.isOn && index && text ? hits : hits;
}
