// A pause carries its request's whole body. One that is too large for the guard line closes it, and the browser then
// sends the request. So a request that is bound to be refused loses its body here, and is refused like any other.
import { checkDestination, checkRequest, type DestinationPolicy } from "../../policy/destination.ts";
import { baseUrl, scope } from "./scope.ts";

const { apply } = Reflect;
const { URL, Request } = globalThis;

function isRefused(address: unknown, check: typeof checkRequest, policy: DestinationPolicy): boolean {
  const url = URL.parse(String(address), baseUrl());
  return url?.protocol.startsWith("http") === true && check(url, policy) !== undefined;
}

function guardFetch(policy: DestinationPolicy): void {
  scope.fetch = new Proxy(fetch, {
    apply(native, self, values: Parameters<typeof fetch>) {
      const [input, init] = values;
      const [address, method] = input instanceof Request ? [input.url, input.method] : [input, "GET"];
      const isEmptied = (init?.body || method !== "GET") && isRefused(address, checkRequest, policy);
      return apply(native, self, isEmptied ? [address, { method: "HEAD", mode: "no-cors" }] : values);
    },
  });
}

function guardXhr(policy: DestinationPolicy): void {
  const { prototype } = XMLHttpRequest;
  const refused = new WeakMap<object, boolean>();
  prototype.open = new Proxy(prototype.open, {
    apply(native, request, values) {
      apply(native, request, values);
      refused.set(request, isRefused(values[1], checkRequest, policy));
    },
  });
  prototype.send = new Proxy(prototype.send, {
    apply: (native, request, values) => apply(native, request, refused.get(request) ? [] : values),
  });
}

/** `formdata` is the one event of every submission, but `new FormData(form)` fires it too. */
function guardForms(policy: DestinationPolicy): void {
  const { prototype } = HTMLFormElement;
  let lastSubmit: SubmitEvent | undefined;
  let isSubmitCalled = false;
  prototype.submit = new Proxy(prototype.submit, {
    apply(native, form, values) {
      isSubmitCalled = true;
      try {
        apply(native, form, values);
      } finally {
        isSubmitCalled = false;
      }
    },
  });
  const noteSubmit = (event: SubmitEvent): void => {
    lastSubmit = event;
  };
  const emptyIfRefused = ({ target, formData }: FormDataEvent): void => {
    const isLetThrough = lastSubmit?.target === target && !lastSubmit.eventPhase && !lastSubmit.defaultPrevented;
    if (!isSubmitCalled && !isLetThrough) return;
    const button = isSubmitCalled ? undefined : lastSubmit?.submitter;
    lastSubmit = undefined;
    const setting = (name: string): string =>
      button?.getAttribute(`form${name}`) ?? prototype.getAttribute.call(target, name) ?? "";
    if (setting("method").toLowerCase() === "post" && isRefused(setting("action"), checkDestination, policy))
      for (const name of new Set(formData.keys())) formData.delete(name);
  };
  addEventListener("submit", noteSubmit, true);
  addEventListener("formdata", emptyIfRefused, true);
}

export function guardBodies(policy: DestinationPolicy): void {
  if (scope.fetch) guardFetch(policy);
  if (scope.XMLHttpRequest) guardXhr(policy);
  if (scope.HTMLFormElement) guardForms(policy);
}
