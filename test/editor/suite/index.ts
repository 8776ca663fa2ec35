import "./marks";
import "./views";
import "./outside-writes";

export { run } from "./runner";
