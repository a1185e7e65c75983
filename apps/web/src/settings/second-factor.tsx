import type { User } from '@shorthop/client';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { toString as drawQrCode } from 'qrcode';
import { useState, type ReactNode } from 'react';
import { CodeField } from '../accounts/account-fields';
import { ProofField } from '../accounts/proof-field';
import { api } from '../api/client';
import { refreshSession } from '../api/query-client';
import { saveAs } from '../api/save-as';
import { Button } from '../ui/button';
import { CopyButton, Secret } from '../ui/copy-button';
import { DialogButton } from '../ui/dialog';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';

interface Enrolment {
  secret: string;
  qrImage: string;
}

export function SecondFactorCard({ user }: { user: User }): ReactNode {
  const [enrolment, setEnrolment] = useState<Enrolment>();
  const [recoveryCodes, setRecoveryCodes] = useState<string[]>();

  async function start({ password }: FormValues): Promise<void> {
    const { otpauth_url } = await api.startTotp({ body: { password } });
    const svg = await drawQrCode(otpauth_url, { type: 'svg' });
    setEnrolment({
      secret: new URL(otpauth_url).searchParams.get('secret') ?? '',
      qrImage: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    });
  }

  async function replaceCodes({ password }: FormValues): Promise<void> {
    setRecoveryCodes((await api.replaceRecoveryCodes({ body: { password } })).recovery_codes);
  }

  async function turnOff({ password }: FormValues): Promise<void> {
    await api.deleteTotp({ body: { password } });
    setEnrolment(undefined);
    setRecoveryCodes(undefined);
    await refreshSession();
  }

  function body(): ReactNode {
    if (user.has_totp) {
      return (
        <div className="stack">
          {recoveryCodes ? <RecoveryCodes codes={recoveryCodes} /> : <p>Your second factor is on.</p>}
          <div className="actions">
            <DialogButton
              button={{ children: 'New recovery codes' }}
              title="Replace your recovery codes?"
              confirm="Replace codes"
              action={replaceCodes}
            >
              <p className="muted">Your earlier recovery codes stop working.</p>
              <ProofField data-autofocus />
            </DialogButton>
            <DialogButton
              button={{ children: 'Turn off' }}
              title="Turn off your second factor?"
              confirm="Turn it off"
              isDangerous
              action={turnOff}
              done="Second factor turned off."
            >
              <p className="muted">Signing in will no longer need a code.</p>
              <ProofField data-autofocus />
            </DialogButton>
          </div>
        </div>
      );
    }
    if (enrolment)
      return (
        <Confirmation {...enrolment} onCodes={setRecoveryCodes} onCancel={() => setEnrolment(undefined)} />
      );
    return (
      <div className="actions">
        <DialogButton
          button={{ children: 'Set up a second factor' }}
          title="Set up a second factor"
          confirm="Continue"
          action={start}
        >
          <p className="muted">You need an authenticator app, or a password manager that makes codes.</p>
          <ProofField data-autofocus />
        </DialogButton>
      </div>
    );
  }

  return (
    <Card
      id="second-factor"
      title="Second factor"
      lead="Asks for a code from an authenticator app when you sign in."
    >
      {body()}
    </Card>
  );
}

interface ConfirmationProps extends Enrolment {
  onCodes: (codes: string[]) => void;
  onCancel: () => void;
}

function Confirmation({ secret, qrImage, onCodes, onCancel }: ConfirmationProps): ReactNode {
  const submission = useMutation({
    async mutationFn({ code = '' }: FormValues) {
      onCodes((await api.confirmTotp({ body: { code } })).recovery_codes);
    },
    // After a failure too: if only the answer was lost, the second factor is on.
    onSettled: () => refreshSession(),
  });
  return (
    <div className="totp-setup">
      <img className="qr-image" src={qrImage} alt="QR code for your authenticator app" />
      <Form submission={submission} onSubmit={submission.mutate}>
        <p>Scan this with your app, or type its key there.</p>
        <Secret label="setup key" value={secret} />
        <CodeField name="code" inputMode="numeric" hint="The six digits that the app then shows." />
        <FormError />
        <div className="actions">
          <Submit>Turn on</Submit>
          <Button onClick={onCancel}>Cancel</Button>
        </div>
      </Form>
    </div>
  );
}

function RecoveryCodes({ codes }: { codes: string[] }): ReactNode {
  const text = `${codes.join('\n')}\n`;
  return (
    <>
      <Notice tone="success">
        Your second factor is on. Keep these recovery codes somewhere safe: each signs you in once without the
        app. They are not shown again.
      </Notice>
      <ul className="recovery-codes inset mono" aria-label="Recovery codes">
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div className="actions">
        <CopyButton text={text} label="Copy codes" />
        <Button onClick={() => void saveAs('shorthop-recovery-codes.txt', new Blob([text]))}>
          <Download /> Download
        </Button>
      </div>
    </>
  );
}
