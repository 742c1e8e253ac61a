// The console's address is `#view/id?options`.
import { useEffect, useState } from "preact/hooks";

export interface Place {
  view: string;
  id: string | undefined;
  options: URLSearchParams;
}

export function go(address: string): void {
  location.hash = address;
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [, view = "", id, query] = /^#(\w+)(?:\/(\w+))?\/?(?:\?(.*))?/.exec(hash) ?? [];
  return { view: view.toLowerCase(), id: id?.toLowerCase(), options: new URLSearchParams(query) };
}
