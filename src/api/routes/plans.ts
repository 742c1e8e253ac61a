import { deleteCache } from "../../account/cache.ts";
import { askAccount } from "../../account/stub.ts";
import { TillerError } from "../../protocol/errors.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { planInfo, planList } from "../../protocol/plans.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route } from "../route.ts";

export const planRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/plans",
    summary: "List the plans that acts have saved, newest first",
    scope: "read",
    query: listingQuery,
    answer: planList,
    handle: async ({ env, caller, query }) => {
      const listing = await askAccount(env, caller.accountId, (account) => account.listPlans(caller, query));
      const { items, has_more } = unwrap(listing);
      return { plans: items, has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/plans/:id",
    summary: "Read a plan's page and steps",
    scope: "read",
    answer: planInfo,
    handle: async ({ env, caller, id }) =>
      unwrap(await askAccount(env, caller.accountId, (account) => account.readPlan(caller, id))),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/plans/:id",
    summary: "Drop a plan, so that its instruction is planned afresh",
    scope: "execute",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await askAccount(env, caller.accountId, (account) => account.readPlan(caller, id)));
      if (!(await deleteCache(env, caller.accountId, id)))
        throw new TillerError("unavailable", "The plan cache is not answering, so the plan is still there. Try again.");
      await askAccount(env, caller.accountId, (account) => account.forgetPlan(id));
      return { id, deleted: true };
    },
  }),
];
