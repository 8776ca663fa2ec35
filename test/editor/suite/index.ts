import "./marks";
import "./views";
import "./outside-writes";
import "./following";

export { run } from "./runner";
