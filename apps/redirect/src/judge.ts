import type { Click, Found, Visit, VisitOutcome } from '@shorthop/contracts';
import { destinationsOf, type Route } from '@shorthop/links';
import { chooseDestination, withQuery } from './destination';
import { idOfRoute, type Finding } from './find-routes';
import type { PasswordChecks } from './password-checks';

/** Decides one visit from what was found for it, and adds its click to `clicks` if it is sent on. */
export type Judge = (visit: Visit, finding: Finding, now: number, clicks: Click[]) => VisitOutcome;

function peek({ code, options }: Route, longUrl: string): Found {
  const alternatives = options ? destinationsOf({ ...options, longUrl }).slice(1) : [];
  return { kind: 'found', code, location: longUrl, sameUntil: 0, alternatives };
}

export function createJudge(passwords: PasswordChecks): Judge {
  function follow(visit: Visit, route: Route, longUrl: string, now: number, clicks: Click[]): Found {
    const { code, ownerId, options, expiresAt } = route;
    const chosen = options ? chooseDestination(options, visit) : undefined;
    const destination = chosen ?? longUrl;
    clicks.push({
      linkId: idOfRoute(visit.domain, route),
      ownerId,
      at: now,
      userAgent: visit.userAgent,
      referrer: visit.referrer,
      country: visit.country,
      automatic: visit.automatic,
      destination: chosen ?? '',
    });
    return {
      kind: 'found',
      code,
      location: options?.forwardQuery ? withQuery(destination, visit.query) : destination,
      sameUntil: options ? 0 : (expiresAt ?? Number.MAX_SAFE_INTEGER),
    };
  }

  return (visit, route, now, clicks) => {
    if (route === undefined) return { kind: 'pending' };
    if (route === null) return { kind: 'unknown' };
    if (route.threat) {
      // Its verdict is no longer renewed, so the link would otherwise seem to be on hold for ever.
      if (route.expiresAt !== null && route.expiresAt <= now) return { kind: 'expired' };
      return { kind: 'blocked', threatTypes: route.threat.expiresAt > now ? route.threat.types : [] };
    }
    if (route.gone) return { kind: route.gone };
    const { longUrl, expiresAt, options } = route;
    if (longUrl === null || (expiresAt !== null && expiresAt <= now)) return { kind: 'expired' };

    if (options?.passwordHash) {
      if (visit.purpose === 'peek' || visit.password === undefined) return { kind: 'locked' };
      const verdict = passwords.verdict(visit.password, options.passwordHash);
      if (verdict === undefined) return { kind: 'pending' };
      if (verdict !== 'right') return { kind: verdict === 'busy' ? 'unavailable' : 'locked' };
    }
    return visit.purpose === 'peek' ? peek(route, longUrl) : follow(visit, route, longUrl, now, clicks);
  };
}
