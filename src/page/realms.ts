// A node that another window made, as an opener does for its popup, keeps that window's prototypes.

const isInstance = Function.prototype.call.bind(Function.prototype[Symbol.hasInstance]) as (
  kind: object,
  value: unknown,
) => boolean;

function isInstanceInAnyWindow(this: { name: string }, value: unknown): boolean {
  if (isInstance(this, value)) return true;
  if (typeof value !== "object" || value === null || isInstance(Object, value)) return false;
  for (let prototype = Object.getPrototypeOf(value); prototype; prototype = Object.getPrototypeOf(prototype))
    if (prototype[Symbol.toStringTag] === this.name) return true;
  return false;
}

/** Makes `instanceof` true of such nodes too. Every class of node inherits this, and only in Tiller's own world. */
export function acceptForeignNodes(): void {
  Object.defineProperty(Node, Symbol.hasInstance, { value: isInstanceInAnyWindow });
}
