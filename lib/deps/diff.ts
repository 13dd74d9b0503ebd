export { diffArrays } from "npm:diff@10.0.1";
