/** Where to go after signing in: the page that asked for it, if that is one of ours. */
export function nextPage(asked: string | null): string {
  return asked === '/' || asked?.startsWith('/app/') ? asked : '/app/links';
}

/** Carries the page that asked for a sign-in from the sign-in page to the sign-up page, and back. */
export function withNextPage(path: string, next: string | null): string {
  return next ? `${path}?${new URLSearchParams({ next }).toString()}` : path;
}
