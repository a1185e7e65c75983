import { useMutation } from '@tanstack/react-query';
import { CircleCheck, Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { api } from '../api/client';
import { useSession } from '../api/session';
import { Field, TextField, urlInput } from '../ui/fields';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { NarrowPage } from '../ui/page';

export default function ReportPage(): ReactNode {
  const { instance } = useSession();
  const [search] = useSearchParams();
  const submission = useMutation({
    mutationFn: ({ short_url = '', reason = '' }: FormValues) =>
      api.reportLink({ body: { short_url, reason } }),
  });

  if (submission.isSuccess) {
    return (
      <NarrowPage
        icon={CircleCheck}
        title="Report sent"
        lead="Thank you. An administrator will look at the link."
      />
    );
  }
  return (
    <NarrowPage
      icon={Flag}
      title="Report a link"
      lead="Tell the administrators about phishing, malware or spam."
    >
      <Form submission={submission} onSubmit={submission.mutate}>
        <TextField
          {...urlInput}
          label="Short link"
          name="short_url"
          required
          placeholder={`${instance.domains[0] ?? ''}/…`}
          defaultValue={search.get('short_url') ?? ''}
        />
        <Field label="What is wrong with it?" name="reason">
          {(control) => <textarea {...control} rows={4} maxLength={2000} required />}
        </Field>
        <FormError />
        <Submit>Send report</Submit>
      </Form>
    </NarrowPage>
  );
}
