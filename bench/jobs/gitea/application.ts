import { execFileSync } from "node:child_process";
import path from "node:path";
import { copyDatabase, readFacts } from "../hosting.ts";
import { type Application, type Facts, signInJob } from "../job.ts";
import { jobs } from "./jobs.ts";
import { REPOSITORY, seededData } from "./seed.ts";
import { startGitea } from "./server.ts";

const QUERIES = {
  user: "select name record, last_login_unix > 0 signed_in, website, location from user",
  repository: "select name record, 1 present, description, is_private private from repository",
  label: "select name record, color from label",
  milestone: "select name record, 1 present, content description from milestone",
  issue: `select name record, iif(is_closed, 'closed', 'open') state, content body,
    (select group_concat(l.name, ', ' order by l.name) from issue_label join label l on l.id = label_id
      where issue_id = i.id) labels,
    (select group_concat(content) from comment where issue_id = i.id and type = 0) comments,
    (select group_concat(name) from attachment where issue_id = i.id) attachments,
    (select title from project_issue join project_board b on b.id = project_board_id where issue_id = i.id) "column"
    from issue i`,
};

function committedFiles(repository: string): Facts {
  const git = (...args: string[]): string =>
    execFileSync("git", [`--git-dir=${repository}`, ...args], { encoding: "utf8" });
  const names = git("ls-tree", "-r", "--name-only", "HEAD").trim().split("\n");
  // A form sends its line breaks as CR LF.
  return Object.fromEntries(names.map((name) => [`file/${name}/text`, git("show", `HEAD:${name}`).replace(/\r/g, "")]));
}

export const gitea: Application = {
  name: "gitea",
  async start() {
    const { origin, data, copy, stop } = await startGitea(await seededData());
    const [database, repositories] = [path.join(data, "gitea.db"), path.join(data, "repositories")];
    // Kept after the start, at which Gitea writes its new paths into the repositories' hooks.
    await copyDatabase(database, `${database}.seeded`);
    copy(repositories, `${repositories}.seeded`);
    return {
      origin,
      stop,
      facts: async () => ({ ...readFacts(database, QUERIES), ...committedFiles(`${repositories}${REPOSITORY}.git`) }),
      async reset() {
        await copyDatabase(`${database}.seeded`, database);
        copy(`${repositories}.seeded`, repositories);
      },
    };
  },
  signIn: signInJob("/user/login", ["Username or Email Address *", "Password", "Sign In"]),
  jobs,
};
