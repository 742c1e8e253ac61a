export const { apply } = Reflect;
const NativeProxy = Proxy;

export type Native = (...parameters: unknown[]) => unknown;
type Interceptor = (native: Native, self: unknown, parameters: unknown[]) => unknown;

/** Replaces a method, a setter or a lone getter with a proxy, which keeps its name and length and still prints as native code. */
export function wrap(owner: object, name: string, intercept: Interceptor): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor) return;
  const kind = descriptor.set ? "set" : descriptor.get ? "get" : "value";
  Object.defineProperty(owner, name, {
    ...descriptor,
    [kind]: new NativeProxy(descriptor[kind], { apply: intercept }),
  });
}
