import type { Workspace } from "../ports/workspace";
import { findSelection, noteSelection, previewAnchor } from "../read/anchors/preview";
import { memoriesFor } from "../read/applicable/applicable";
import { symbolAround } from "../read/following/capture";
import { report } from "../read/guards/record";
import { violationsInFile } from "../read/guards/violations";
import { asOf } from "../read/memories/as-of";
import { markSeen } from "../read/memories/expiry";
import { listLibrary } from "../read/memories/library";
import { groupMemories, listMemories } from "../read/memories/list";
import { getMemory } from "../read/memories/present";
import { getProfile } from "../read/memories/profile";
import { searchMemories } from "../read/search/search";
import { reportingPartialWrites } from "../write/partial";
import { addMemory, supersedeMemory, updateMemory } from "../write/proposals/propose";
import { findChangedWorkspaces, lastCommit } from "./briefing/bases";
import { briefAgent } from "./briefing/brief";
import { buildHookIndex } from "./briefing/build-index";
import { commandGuards } from "./briefing/command-guards";
import { checkEdits } from "./briefing/edits";
import { findingsAtStart, reviewWork } from "./briefing/review";
import { workingDiff } from "./chat/working-diff";
import { listAffected } from "./check/affected";
import { check } from "./check/check";
import { recordRenames } from "./check/rename";
import { consolidate } from "./consolidation/consolidate";
import { addEvidence, listEvidence, removeEvidence, searchEvidence } from "./evidence/evidence";
import { exportGenerated, exportMemories } from "./export/export";
import { extract, extractFromReply, listExtractable, readComments } from "./extraction/extract";
import { guardStates } from "./guards/changes";
import { tryGuard } from "./guards/guards";
import { placeWaiver } from "./guards/waive";
import { importFiles } from "./import/import";
import { importJsonl } from "./import/jsonl";
import { importRules } from "./import/rules";
import { forgetMemories } from "./lifecycle/forget";
import { promoteMemories } from "./lifecycle/promote";
import { reinstateMemory } from "./lifecycle/reinstate";
import { deleteMemories, deprecateMemories } from "./lifecycle/retire";
import { shareMemories } from "./lifecycle/share";
import { verifyMemories } from "./lifecycle/verify";
import { addModule, deleteModule, getModule, listModules, updateModule } from "./modules/modules";
import { pinMemory, unpinMemory } from "./modules/pins";
import { getOverview } from "./overview/overview";
import {
  approveProposals,
  findRevision,
  mayPropose,
  previewApprovals,
  rejectProposals,
  reopenProposals,
  waitingProposals,
} from "./proposals/decide";
import { checkoutProblems, diagnose } from "./recovery/doctor";
import { listRestorable, restore } from "./recovery/restore";
import { listReview } from "./review/review";
import { findReviewItem, settle, settleGroup, settleWithDefault } from "./review/settle";
import { findStale } from "./review/stale";
import { askAboutPairs, recordVerdicts } from "./review/verdicts";
import { ruleCosts, savedAtStart } from "./slim/costs";
import { planSlim } from "./slim/plan";
import { slim } from "./slim/slim";
import { planSourceEdit, recordSourceEdit } from "./sources/edit";
import { followSources, isFarBehindSources } from "./sources/follow";
import { findNewSources } from "./sources/status";
import { resumeThread } from "./threads/resume";
import { saveCheckpoint } from "./threads/save";
import { deleteThreads, getThread, listThreads, restoreThreads } from "./threads/threads";
import { viewFile, viewFileGroup } from "./views/file";
import { viewPack } from "./views/pack";
import { viewReview } from "./views/review";
import { viewContents, viewDeleted, viewLibrary, viewPinned, viewRestorable } from "./views/store";
import { listUnguarded, tryDraft } from "./suggestions/agent";
import { countEnforceable, editSuggestion, suggestForNewRules, suggestGuards } from "./suggestions/suggest";
import { explainMemory } from "./why/explain";
import { locateExample, locateMention } from "./why/locate";
import { addWork, describeWorkspace, updateWork } from "./work/edit";
import { getCurrentTask, getWork, listWork } from "./work/present";
import { advanceTask, approveTask, discardDrafts, logOnTask, sendBackTask, setCurrentTask } from "./work/progress";
import { deleteWork } from "./work/remove";
import { listWorkflows } from "./work/workflows";

/** All that a front end can do. Inputs and results are plain data, so they can cross a thread. */
const useCases = {
  addMemory,
  updateMemory,
  supersedeMemory,
  deprecateMemories,
  deleteMemories,
  reinstateMemory,
  shareMemories,
  forgetMemories,
  verifyMemories,
  promoteMemories,
  getProfile,
  getMemory,
  listMemories,
  groupMemories,
  explainMemory,
  locateMention,
  locateExample,
  getOverview,
  markSeen,
  memoriesFor,
  previewAnchor,
  noteSelection,
  findSelection,
  symbolAround,
  check,
  listAffected,
  violationsInFile,
  tryGuard,
  placeWaiver,
  report,
  suggestGuards,
  editSuggestion,
  suggestForNewRules,
  countEnforceable,
  listUnguarded,
  tryDraft,
  briefAgent,
  buildHookIndex,
  checkEdits,
  commandGuards,
  reviewWork,
  findingsAtStart,
  findChangedWorkspaces,
  lastCommit,
  guardStates,
  recordRenames,
  searchMemories,
  assemblePack: viewPack,
  addEvidence,
  removeEvidence,
  listEvidence,
  searchEvidence,
  workingDiff,
  listModules,
  getModule,
  addModule,
  updateModule,
  deleteModule,
  pinMemory,
  unpinMemory,
  importRules,
  importFiles,
  importJsonl,
  findNewSources,
  isFarBehindSources,
  planSourceEdit,
  recordSourceEdit,
  planSlim,
  slim,
  ruleCosts,
  savedAtStart,
  exportMemories,
  exportGenerated,
  approveProposals,
  rejectProposals,
  reopenProposals,
  findRevision,
  previewApprovals,
  waitingProposals,
  mayPropose,
  consolidate,
  listExtractable,
  readComments,
  extract,
  extractFromReply,
  findStale,
  askAboutPairs,
  recordVerdicts,
  listReview,
  settle,
  settleGroup,
  settleWithDefault,
  addWork,
  updateWork,
  deleteWork,
  listWork,
  getWork,
  describeWorkspace,
  logOnTask,
  advanceTask,
  approveTask,
  sendBackTask,
  discardDrafts,
  getCurrentTask,
  setCurrentTask,
  listWorkflows,
  listLibrary,
  saveCheckpoint,
  resumeThread,
  listThreads,
  getThread,
  deleteThreads,
  restoreThreads,
  listRestorable,
  restore,
  diagnose,
  checkoutProblems,
  viewFile,
  viewFileGroup,
  viewReview,
  findReviewItem,
  viewContents,
  viewPinned,
  viewLibrary,
  viewDeleted,
  viewRestorable,
};

export type UseCase = keyof typeof useCases;
export type Input<Name extends UseCase> =
  Parameters<(typeof useCases)[Name]> extends [unknown, infer Given, ...unknown[]] ? Given & object : object;
export type Result<Name extends UseCase> = ReturnType<(typeof useCases)[Name]>;

const table: { [Name in UseCase]: (workspace: Workspace, input: Input<Name>) => Result<Name> } = useCases;

/** These check only the files that they are asked about, and those behind their answers. The others check every file. */
const READS: UseCase[] = [
  "memoriesFor",
  "assemblePack",
  "searchMemories",
  "listMemories",
  "getMemory",
  "explainMemory",
  "briefAgent",
  "searchEvidence",
  "getWork",
  "getCurrentTask",
  "resumeThread",
];

/** These do not rely on an editor's watcher. */
const REFRESHING: UseCase[] = [
  "buildHookIndex",
  "check",
  "importFiles",
  "importRules",
  "planSlim",
  "slim",
  "suggestGuards",
];

/** No edit to a rule file ends a guard, so these can go by the rules as they last were, and do if the wait would be long. */
const WITHOUT_WAITING: UseCase[] = ["checkEdits", "commandGuards", "guardStates", "isFarBehindSources"];

/** Catches up with the journals and the rule files, then runs a use case, on today's store or on that of an earlier time. */
export function perform<Name extends UseCase>(
  workspace: Workspace,
  name: Name,
  input: Input<Name>,
  time?: string,
): Result<Name> {
  workspace.fold.catchUp();
  if (REFRESHING.includes(name)) workspace.files.refresh();
  else if (!READS.includes(name)) workspace.files.checkAll();
  if (!WITHOUT_WAITING.includes(name) || !isFarBehindSources(workspace).isFarBehind) followSources(workspace);
  return time === undefined
    ? reportingPartialWrites(workspace, (counted) => table[name](counted, input))
    : table[name](asOf(workspace, time), input);
}
