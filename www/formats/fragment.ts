// Links and embeds store their parameters in the URL fragment, which browsers do not send to the server.

import { FORMAT_VERSION, rejectNewerVersion } from "./validation.ts";

type FragmentParameters = Record<string, string | null | undefined>;

export function buildFragmentUrl(baseUrl: string | URL, parameters: FragmentParameters): string {
  const url = new URL(baseUrl);
  url.search = "";
  url.hash = String(new URLSearchParams([["v", String(FORMAT_VERSION)], ...getNonEmptyEntries(parameters)]));
  return url.href;
}

export function parseFragment(hash: string): Record<string, string> {
  const parameters = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  rejectNewerVersion(parameters.v);
  return parameters;
}

export const getNonEmptyEntries = (parameters: FragmentParameters): [string, string][] =>
  Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value] as [string, string]] : []));
