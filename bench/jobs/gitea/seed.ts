import fs from "node:fs";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { madeOnce } from "../hosting.ts";
import { PASSWORD, USERS } from "../job.ts";
import { type Gitea, startGitea } from "./server.ts";

export const REPOSITORY = "/ada/harbour";
const ISSUES = ["Crash on start", "Crash on start in Safari", "Slow search", "Typo in footer", "Export to CSV"];

async function fill({ api, command }: Gitea): Promise<void> {
  for (const user of USERS) {
    const details = [`--username=${user}`, `--password=${PASSWORD}`, `--email=${user}@example.test`];
    command("admin", "user", "create", ...details, "--admin", "--must-change-password=false");
  }
  await api("POST", "/user/repos", { name: "harbour", auto_init: true, readme: "Default" });
  for (const name of ["bug", "bug report", "docs", "feature", "urgent"]) {
    await api("POST", `/repos${REPOSITORY}/labels`, { name, color: "#336699" });
  }
  for (const title of ISSUES) await api("POST", `/repos${REPOSITORY}/issues`, { title });
}

/** The API knows nothing of boards. */
function addBoard(file: string): void {
  using database = new DatabaseSync(file);
  database.exec(`
    insert into project (id, title, repo_id, owner_id, creator_id, is_closed, board_type, card_type, type, created_unix, updated_unix)
      values (1, 'Roadmap', 1, 0, 1, 0, 0, 0, 2, unixepoch(), unixepoch());
    insert into project_board (id, title, "default", sorting, project_id, creator_id)
      values (1, 'Backlog', 1, 0, 1, 1), (2, 'Doing', 0, 1, 1, 1), (3, 'Done', 0, 2, 1, 1);
    insert into project_issue (issue_id, project_id, project_board_id, sorting) select id, 1, 1, id from issue;
    update repository set num_projects = 1;
    update user set last_login_unix = 0;`);
}

/** A folder of Gitea's data. */
export function seededData(): Promise<string> {
  return madeOnce("gitea-data", fs.readFileSync(import.meta.filename, "utf8"), async (folder) => {
    const gitea = await startGitea();
    try {
      await fill(gitea);
      fs.cpSync(gitea.data, folder, { recursive: true });
    } finally {
      await gitea.stop();
    }
    addBoard(path.join(folder, "gitea.db"));
  });
}
