import { useId, type AriaAttributes, type ComponentProps, type ReactNode } from 'react';
import { FieldError, useFieldState } from './form';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
  name?: string;
  children: (control: AriaAttributes & { id: string; name?: string }) => ReactNode;
}

export function Field({ label, hint, name, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  const state = useFieldState(name, hintId);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, name, ...state })}
      <FieldError name={name} />
      {hint && <small id={hintId}>{hint}</small>}
    </div>
  );
}

type Control<Tag extends 'input' | 'select'> = Labelled &
  ComponentProps<Tag> & { onValue?: (value: string) => void };

export function TextField({ label, hint, name, onValue, ...rest }: Control<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} name={name}>
      {(control) => <input {...control} onChange={(event) => onValue?.(event.target.value)} {...rest} />}
    </Field>
  );
}

/** Not `type="url"`, which would refuse a bare `example.com/page`. */
export const urlInput = {
  inputMode: 'url',
  autoCapitalize: 'none',
  autoComplete: 'off',
  spellCheck: false,
} as const;

export function SelectField({ label, hint, name, onValue, ...rest }: Control<'select'>): ReactNode {
  return (
    <Field label={label} hint={hint} name={name}>
      {(control) => <select {...control} onChange={(event) => onValue?.(event.target.value)} {...rest} />}
    </Field>
  );
}

export function Choice({ label, hint, ...rest }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className="choice">
      <input type="checkbox" {...rest} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
