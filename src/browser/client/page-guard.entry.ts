// Runs before any script of a page or a worker, and guards what the session object's screening cannot.
import type { DestinationPolicy } from "../../policy/destination.ts";
import { guardBodies } from "./bodies.ts";
import { scope } from "./scope.ts";
import { guardSockets } from "./sockets.ts";

scope.tillerGuard = (policy: DestinationPolicy): void => {
  delete scope.tillerGuard;
  guardSockets(policy);
  guardBodies(policy);
};
