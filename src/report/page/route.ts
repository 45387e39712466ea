import { useLayoutEffect, useState } from "preact/hooks";
import type { Row } from "../data.js";

const KEYS = [
  "view",
  "run",
  "q",
  "show",
  "cwe",
  "file",
  "order",
  "page",
  "debate",
  "repeat",
  "round",
  "agent",
  "sample",
] as const;

/** All that the page shows is in the address's fragment, so every view has a link. */
export type Route = { readonly [key in (typeof KEYS)[number]]?: string | undefined };

function currentRoute(): Route {
  const found = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, found.get(key) || undefined]));
}

/** Always a fragment, so no text of a run can make a link that leaves the page. */
export function linkTo(route: Route): string {
  return `#${new URLSearchParams(KEYS.flatMap((key) => (route[key] ? [[key, route[key]]] : [])))}`;
}

/** The list that `route` is in or came from. */
export function listRoute({ run, q, show, cwe, file, order, page }: Route): Route {
  return { run, q, show, cwe, file, order, page };
}

export function debateRoute(route: Route, { id, repeat }: Row): Route {
  return { ...listRoute(route), debate: id, repeat: repeat > 0 ? String(repeat) : undefined };
}

export interface Navigation {
  readonly route: Route;
  /** Changes the route without adding to the browser's history. */
  readonly amend: (changes: Route) => void;
}

export function useNavigation(): Navigation {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return {
    route,
    amend(changes) {
      history.replaceState(null, "", linkTo({ ...currentRoute(), ...changes }));
      setRoute(currentRoute());
    },
  };
}
