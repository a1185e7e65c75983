import type { Link } from '@shorthop/client';
import { useCallback, useLayoutEffect, useRef, useState } from 'react';

export interface Selection {
  /** Whether it holds every link that the filters match, also those that are not shown. */
  isEverything: boolean;
  /** The shown links that it holds. */
  links: Link[];
  /** With `asRange`, also the rows between this one and the one toggled last. */
  toggle: (link: Link, asRange: boolean) => void;
  selectShown: () => void;
  selectEverything: () => void;
  clear: () => void;
}

type Chosen = ReadonlySet<string> | 'everything';
const NONE: Chosen = new Set();

/** It is emptied whenever `scope` changes, so that no action reaches rows chosen under other filters. */
export function useSelection(shown: Link[], scope: string): Selection {
  const [chosen, setChosen] = useState(NONE);
  const [chosenIn, setChosenIn] = useState(scope);
  if (chosenIn !== scope) {
    setChosenIn(scope);
    setChosen(NONE);
  }

  const ids = shown.map(({ short_url }) => short_url);
  // Read through a ref, so that `toggle` stays the same and only the rows that change are drawn again.
  const latest = useRef({ ids, lastToggled: '' });
  useLayoutEffect(() => {
    latest.current.ids = ids;
  });

  const toggle = useCallback(({ short_url: id }: Link, asRange: boolean) => {
    const { ids, lastToggled } = latest.current;
    const ends = [ids.indexOf(id), ids.indexOf(asRange && ids.includes(lastToggled) ? lastToggled : id)];
    const range = ids.slice(Math.min(...ends), Math.max(...ends) + 1);
    latest.current.lastToggled = id;
    setChosen((old) => {
      const before = old === 'everything' ? ids : [...old];
      return new Set(
        before.includes(id) ? before.filter((each) => !range.includes(each)) : [...before, ...range],
      );
    });
  }, []);

  return {
    isEverything: chosen === 'everything',
    links: chosen === 'everything' ? shown : shown.filter(({ short_url }) => chosen.has(short_url)),
    toggle,
    selectShown: () => setChosen(new Set(ids)),
    selectEverything: () => setChosen('everything'),
    clear: () => setChosen(NONE),
  };
}
