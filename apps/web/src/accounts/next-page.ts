/** Where to go after signing in: the page that asked for it, if that is one of ours. */
export function nextPage(asked: string | null): string {
  return asked === '/' || asked?.startsWith('/app/') ? asked : '/app/links';
}
