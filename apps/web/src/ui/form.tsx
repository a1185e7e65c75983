import {
  createContext,
  use,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type AriaAttributes,
  type ComponentProps,
  type ReactNode,
} from 'react';
import { problemOf } from '../api/api-error';
import { Button } from './button';
import { ErrorText } from './error-text';
import { Notice } from './notice';

interface Submission {
  error: Error | null;
  isPending: boolean;
}

interface State extends Submission {
  errorId?: string;
  /** The name of the field that shows the error beside itself. */
  shownAt?: string;
}

const FormState = createContext<State>({ error: null, isPending: false });

export type FormValues = Record<string, string>;

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  submission: Submission;
  onSubmit: (values: FormValues) => void;
}

function isAtFault(name: string | undefined, error: Error | null): boolean {
  return Boolean(name) && `${problemOf(error)?.field ?? ''}.`.startsWith(`${name ?? ''}.`);
}

function fieldAtFault(form: HTMLFormElement | null, error: Error | null): HTMLInputElement | undefined {
  return [...(form?.querySelectorAll<HTMLInputElement>('[name]') ?? [])].find(({ name }) =>
    isAtFault(name, error),
  );
}

function unfold(field: Element): void {
  for (let parent = field.parentElement; parent; parent = parent.parentElement) {
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  }
}

/** Fields are named as the API names them, so a refusal can lead to the one at fault. */
export function Form({ submission: { error, isPending }, onSubmit, ...rest }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const errorId = useId();

  const [shownAt, setShownAt] = useState<string>();

  useLayoutEffect(() => {
    const field = fieldAtFault(form.current, error);
    setShownAt(field?.closest('.field') ? field.name : undefined);
  }, [error]);

  useEffect(() => {
    const field = fieldAtFault(form.current, error);
    if (field) {
      unfold(field);
      field.focus({ preventScroll: true });
      field.scrollIntoView({ block: 'center' });
    } else if (error) {
      document.getElementById(errorId)?.scrollIntoView({ block: 'nearest' });
    }
  }, [error, errorId]);

  return (
    <FormState value={{ error, isPending, errorId, shownAt }}>
      <form
        ref={form}
        className="stack"
        onInvalid={(event) => unfold(event.target as Element)}
        onSubmit={(event) => {
          event.preventDefault();
          // React would pass the event of a form in a dialog on to a form that holds the dialog.
          event.stopPropagation();
          if (!isPending) onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as FormValues);
        }}
        {...rest}
      />
    </FormState>
  );
}

/** The attributes that tie a field to its hint, and to the form's error when it is at fault. */
export function useFieldState(name?: string, hintId?: string): AriaAttributes {
  const { error, errorId } = use(FormState);
  return isAtFault(name, error)
    ? { 'aria-invalid': true, 'aria-describedby': errorId }
    : { 'aria-describedby': hintId };
}

export function FieldError({ name }: { name?: string }): ReactNode {
  const { error, errorId, shownAt } = use(FormState);
  if (!error || !name || name !== shownAt) return null;
  return (
    <small id={errorId} role="alert" className="field-error">
      <ErrorText error={error} />
    </small>
  );
}

/** The form's error, unless a field shows it. */
export function FormError(): ReactNode {
  const { error, errorId, shownAt } = use(FormState);
  return (
    error &&
    !shownAt && (
      <Notice tone="error" id={errorId}>
        <ErrorText error={error} />
      </Notice>
    )
  );
}

export function Submit(props: ComponentProps<typeof Button>): ReactNode {
  return <Button once type="submit" look="primary" busy={use(FormState).isPending} {...props} />;
}
