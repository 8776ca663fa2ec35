import "./marks";
import "./views";
import "./tools";
import "./outside-writes";
import "./following";

export { run } from "./runner";
