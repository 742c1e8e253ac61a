import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Each file outside the unit tier runs its own service and browser, and spends much of its time waiting on them.
    maxWorkers: 3,
    // A file keeps no state outside itself, and a new process for each would load the same modules again.
    isolate: false,
    testTimeout: 90_000,
    hookTimeout: 90_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/unit/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "service",
          include: ["test/{page,api,faults,sdk}/**/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
        },
      },
    ],
  },
});
