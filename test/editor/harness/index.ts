export { sampleWorkspace } from "../../../scripts/editor/sample-workspace";
export { temporaryFolder } from "../../../scripts/editor/leftovers";
export type { ModelMessage } from "../../fixtures/scripted-model/exchange";
export { browserEditorUnavailable } from "./browser";
export { CAN_CHAT, chatTest } from "./chat";
export { launchEditor, type Editor, type LaunchOptions } from "./editor";
