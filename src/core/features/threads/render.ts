import { listItem, toCompactMarkdown } from "../../base/text/markdown";
import { age, count, inertJson, localTime, oneLine } from "../../base/text/plain";
import type { Checkpoint } from "../../model/checkpoint";
import { shortId } from "../../model/memories/vocabulary";
import { entryOf } from "../packs/render";
import type { Changed, Resumed } from "./resume";
import type { Thread, ThreadSummary } from "./threads";

const CHANGES_SHOWN = 15;
const LONGEST_SUCCESSOR = 1000;

const CHANGE_PHRASES: Record<Changed["fate"], string> = {
  superseded: "has been superseded",
  deprecated: "has been deprecated",
  expired: "has expired",
  edited: "has been edited",
  rejected: "was rejected",
  gone: "is deleted, or not on this branch",
};

// These return Markdown in which a note's text cannot break out of its list item.

export function renderResumed({ thread, checkpoint, changed }: Resumed): string {
  const place = `checkpoint ${checkpoint.number} of ${thread.checkpoints}, saved ${age(checkpoint.time)}`;
  const changes = changed.slice(0, CHANGES_SHOWN).map(({ id, fate, current }) => {
    const successors = current.map((memory) => entryOf(memory, LONGEST_SUCCESSOR).replace(/^(?=.)/gm, "  "));
    return `- ${shortId(id)} ${CHANGE_PHRASES[fate]}.${current.length > 0 ? " What holds now:" : ""}\n${successors.join("")}`;
  });
  const rest = changed.length > CHANGES_SHOWN ? [`- and ${changed.length - CHANGES_SHOWN} more\n`] : [];
  const since = changed.length > 0 ? ["\n**Memories that it used, and that have changed since**\n\n", ...changes] : [];
  return [`**Thread ${shortId(thread.id)}**, ${place}\n\n`, renderCheckpoint(checkpoint), ...since, ...rest].join("");
}

export function renderThread({ id, checkpoints }: Thread): string {
  const sections = checkpoints.map((checkpoint) => {
    const { number, time, agent = "someone" } = checkpoint;
    return `## ${number}. ${toCompactMarkdown(agent)}, ${localTime(time)}\n\n${renderCheckpoint(checkpoint)}`;
  });
  return [`# Thread ${shortId(id)}\n`, ...sections].join("\n");
}

export function describeThread({ agent, checkpoints, updatedAt, finished }: ThreadSummary): string {
  const facts = [agent && oneLine(agent, 40), count(checkpoints, "checkpoint"), age(updatedAt), finished && "finished"];
  return facts.filter(Boolean).join(", ");
}

function renderCheckpoint({ goal, progress, nextSteps, openQuestions, files, memories, state, finished }: Checkpoint) {
  const lines = [
    ["Goal", goal],
    ["Progress", progress],
    ...nextSteps.map((step) => ["Next", step]),
    ...openQuestions.map((question) => ["Open question", question]),
    ["Files", oneLine(files.join(", "), 3000)],
    ["Memories", memories.map(({ id }) => shortId(id)).join(", ")],
    ["State", state && inertJson(state)],
    ["Finished", finished ? "yes" : ""],
  ];
  return lines.map(([name = "", text]) => (text ? listItem(`${name}: ${toCompactMarkdown(text)}`) : "")).join("");
}
