import { extractorsOf, loadExtractor } from "../../extractors/store.ts";
import { examplesRequest, extractorInfo, extractorList, extractorRequest } from "../../protocol/extractors.ts";
import { deletion, listingQuery } from "../../protocol/listing.ts";
import { unwrap } from "../../runtime/outcome.ts";
import { defineRoute, type Route } from "../route.ts";
import { createExtractor, refineExtractor } from "../teaching.ts";
import { DEMO, PRODUCT_SCHEMA } from "./example-values.ts";

export const extractorRoutes: Route[] = [
  defineRoute({
    method: "POST",
    path: "/v1/extractors",
    summary: "Learn an extractor from example pages, to read their template with no model",
    scope: "execute",
    body: extractorRequest,
    example: {
      name: "Products",
      schema: PRODUCT_SCHEMA,
      examples: [{ url: `${DEMO}/prices/AB-10`, data: { name: "Anchor bolts", price: 18.9 } }],
    },
    status: 201,
    answer: extractorInfo,
    idempotency: "account",
    handle: (request) => createExtractor(request, request.body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/extractors",
    summary: "List extractors, newest first",
    scope: "read",
    query: listingQuery,
    answer: extractorList,
    handle: async ({ env, caller, query }) => {
      const { items, has_more } = unwrap(
        await extractorsOf(env, caller.accountId).listExtractors(query, caller.credentialIds),
      );
      return { extractors: items, has_more };
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/extractors/:id",
    summary: "Read an extractor's schema, examples and rules",
    scope: "read",
    answer: extractorInfo,
    handle: ({ env, caller, id }) => loadExtractor(env, caller, id, "info"),
  }),
  defineRoute({
    method: "POST",
    path: "/v1/extractors/:id/examples",
    summary: "Refine an extractor with more examples",
    scope: "execute",
    body: examplesRequest,
    example: { url: `${DEMO}/prices/HR-22`, data: { name: "Hemp rope", price: 64 } },
    answer: extractorInfo,
    idempotency: "account",
    handle: (request) => refineExtractor(request, request.id, request.body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/extractors/:id",
    summary: "Delete an extractor and its examples",
    scope: "execute",
    answer: deletion,
    handle: async ({ env, caller, id }) => {
      unwrap(await extractorsOf(env, caller.accountId).removeExtractor(id, caller.credentialIds));
      return { id, deleted: true };
    },
  }),
];
