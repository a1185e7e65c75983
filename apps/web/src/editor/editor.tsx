import './editor.css';
import { useEffect, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { useStore } from '../ui/store';
import { draftOf } from './draft';
import { EditLinkDialog } from './edit-link-dialog';
import { NewLinkDialog } from './new-link-dialog';
import { closeEditor, openEditor } from './open-editor';

/** Shows whichever dialog was opened through `open-editor.ts`. */
export function Editor(): ReactNode {
  const editor = useStore(openEditor);
  const [defaultDomain] = useSession().instance.domains;
  // The next account must not find it open.
  useEffect(() => closeEditor, []);

  if (!editor) return null;
  if (editor.kind === 'new') return <NewLinkDialog initial={editor.draft} />;
  const { link } = editor;
  if (editor.kind === 'edit') return <EditLinkDialog link={link} />;
  const domain = link.domain === defaultDomain ? '' : link.domain;
  return <NewLinkDialog initial={{ ...draftOf(link), domain }} original={link} />;
}
