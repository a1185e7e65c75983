import type { Link } from '@shorthop/client';
import { createStore } from '../ui/store';
import { emptyDraft, type Draft } from './draft';

export type OpenEditor = { kind: 'new'; draft: Draft } | { kind: 'duplicate' | 'edit'; link: Link };

/** The editor lies over the page, not in it, so no change to a list or a link can take typed text away. */
export const openEditor = createStore<OpenEditor | null>(null);

export const startNewLink = (draft: Partial<Draft> = {}): void =>
  openEditor.set({ kind: 'new', draft: { ...emptyDraft, ...draft } });
export const startDuplicate = (link: Link): void => openEditor.set({ kind: 'duplicate', link });
export const startEdit = (link: Link): void => openEditor.set({ kind: 'edit', link });
export const closeEditor = (): void => openEditor.set(null);
