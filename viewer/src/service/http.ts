/** The service's addresses and its HTTP routes. */

export interface Problem {
  detail: string;
  status?: number;
  line?: number | null;
  otherWarnings?: Array<{ message: string; line: number | null }>;
}

/** The service said no. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export const options = new URLSearchParams(location.search);
const token = options.get("token");
const world = options.get("world");

/** Relative to the page, so that it also works under a proxy's prefix. It carries the page's token on. */
export function serviceUrl(path: string): URL {
  const url = new URL(path, location.href);
  if (token && url.origin === location.origin) url.searchParams.set("token", token);
  return url;
}

export function worldUrl(path: string): URL {
  return serviceUrl(world ? `worlds/${encodeURIComponent(world)}/${path}` : path);
}

export function socketUrl(path: string): string {
  return worldUrl(path).href.replace(/^http/, "ws");
}

export async function request(url: URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  throw new Refusal(await response.json().catch(() => ({ detail: `the service answered ${response.status}` })));
}

export async function json<T>(url: URL, init?: RequestInit): Promise<T> {
  return (await request(url, init)).json();
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
