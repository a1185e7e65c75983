import { Suspense, useEffect, useRef, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSession } from '../api/session';
import { Loading } from '../ui/states';
import { Toasts } from '../ui/toasts';
import { CrashBoundary } from './crash-boundary';
import { Footer } from './footer';
import { Header } from './header';
import { Routes } from './routes';

export function App(): ReactNode {
  return (
    <CrashBoundary>
      <Suspense>
        <Layout />
      </Suspense>
    </CrashBoundary>
  );
}

function Layout(): ReactNode {
  const { user } = useSession();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);

  // A new page starts at its top, for the eye and for the keyboard.
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    window.scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <>
      {/* A button, since a link to #main would replace the token that some pages keep there. */}
      <button type="button" className="button primary skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Header />
      <main ref={main} tabIndex={-1} className="container">
        <CrashBoundary key={`${user?.id ?? ''}${path}`}>
          <Suspense fallback={<Loading />}>
            <Routes />
          </Suspense>
        </CrashBoundary>
      </main>
      <Footer />
      <Toasts />
    </>
  );
}
