import copy from 'copy-to-clipboard';
import { Check, Copy } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { toast } from './toasts';

const CONFIRMATION_MS = 2_000;

interface CopyButtonProps extends ComponentProps<typeof Button> {
  text: string;
  label?: string;
}

export function CopyButton({ text, label = 'Copy', ...rest }: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);

  async function copyText(): Promise<void> {
    if (await copy(text)) {
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } else {
      toast('This browser does not allow copying. Select the text and copy it yourself.', 'error');
    }
  }

  return (
    <Button onClick={() => void copyText()} {...rest}>
      {isCopied ? <Check /> : <Copy />}
      <span aria-live="polite">{isCopied ? 'Copied' : label}</span>
    </Button>
  );
}

/** A value that is shown only once. */
export function Secret({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="joined">
      <input
        readOnly
        className="mono"
        aria-label={label}
        value={value}
        onFocus={(event) => event.target.select()}
      />
      <CopyButton text={value} aria-label={`Copy ${label}`} />
    </div>
  );
}
