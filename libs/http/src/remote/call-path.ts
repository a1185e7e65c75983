/** Every call between services is a POST of its one argument, as JSON, to this path. */
export function callPathOf(service: string, method: string): string {
  return `/api/internal/${service}/${method}`;
}
