export { chromium, type Page } from "npm:playwright-core@1.66.1";
