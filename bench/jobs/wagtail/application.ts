import path from "node:path";
import { startDjangoSite } from "../django-site.ts";
import { type Application, signInJob } from "../job.ts";
import { jobs } from "./jobs.ts";

const QUERIES = {
  // What the public sees. Wagtail saves drafts by itself while one types.
  article: `select title record, date, body, a.name author, (
    select group_concat(t.name, ', ' order by t.name) from news_articletag join taggit_tag t on t.id = tag_id
    where content_object_id = p.id) tags
    from wagtailcore_page p join news_article on page_ptr_id = p.id left join news_author a on a.id = author_id where live`,
  // The order of the seeded articles.
  menu: `select 'home' record, group_concat(slug, ' ' order by path) slugs from wagtailcore_page
    where depth = 3 and id <= 8`,
  author: "select name record, email from news_author",
  document: "select title record, file from wagtaildocs_document",
  redirect: "select substr(old_path, 2) record, redirect_link link from wagtailredirects_redirect",
};

export const wagtail: Application = {
  name: "wagtail",
  async start() {
    const site = await startDjangoSite(path.join(import.meta.dirname, "site"), "news", QUERIES);
    const withoutKeys = (text: string): string => text.replace(/ data-block-key="\w+"/g, "");
    const facts = async () => Object.entries(await site.facts()).map(([key, value]) => [key, withoutKeys(value)]);
    return { ...site, facts: async () => Object.fromEntries(await facts()) };
  },
  signIn: signInJob("/admin/", ["Username*", "Password*", "Sign in"]),
  jobs,
};
