import "./cases/adding";
import "./cases/agents";
import "./cases/chat";
import "./cases/drafts";
import "./cases/editing";
import "./cases/extraction";
import "./cases/following";
import "./cases/import";
import "./cases/marks";
import "./cases/modules";
import "./cases/outside-writes";
import "./cases/review";
import "./cases/scripted-prompts";
import "./cases/search";
import "./cases/tasks";
import "./cases/tools";
import "./cases/views";

export { run } from "./runner";
