export { Confirm } from "./confirm";
export { Drawer } from "./drawer";
export { Menu } from "./menu";
export { Panel } from "./panel";
