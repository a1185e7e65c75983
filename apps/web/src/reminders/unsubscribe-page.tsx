import { useMutation } from '@tanstack/react-query';
import { Bell, BellOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { Form, FormError, Submit } from '../ui/form';
import { IncompleteLink } from '../ui/incomplete-link';
import { NarrowPage } from '../ui/page';
import { useMailedToken } from '../ui/use-mailed-token';

const PAGES = {
  asking: {
    icon: BellOff,
    title: 'Stop expiry reminders?',
    lead: 'Your links will still expire when they are due, without a mail beforehand.',
  },
  off: { icon: BellOff, title: 'You are unsubscribed', lead: 'This address gets no more expiry reminders.' },
  on: { icon: Bell, title: 'Reminders are back on', lead: 'You get a mail before your links expire.' },
};

export default function UnsubscribePage(): ReactNode {
  const token = useMailedToken();
  const [state, setState] = useState<keyof typeof PAGES>('asking');
  const undo = state === 'off';
  const submission = useMutation({
    async mutationFn() {
      await api.unsubscribe({ body: { token: token ?? '', undo } });
      setState(undo ? 'on' : 'off');
    },
  });

  if (!token) return <IncompleteLink />;
  return (
    <NarrowPage {...PAGES[state]}>
      <Form submission={submission} onSubmit={() => submission.mutate()}>
        <FormError />
        <Submit look={state === 'asking' ? 'primary' : 'plain'}>
          {undo ? 'Turn reminders back on' : 'Unsubscribe'}
        </Submit>
      </Form>
    </NarrowPage>
  );
}
