export { Account } from "../durable-objects/account.ts";
export { Session } from "../durable-objects/session.ts";
export { Workspace } from "../durable-objects/workspace.ts";
export { app as default } from "./api/app.ts";
export { RunWorkflow } from "./runs/workflow/workflow.ts";
