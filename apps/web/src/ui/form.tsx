import {
  createContext,
  use,
  useEffect,
  useId,
  useRef,
  type AriaAttributes,
  type ComponentProps,
  type ReactNode,
} from 'react';
import { problemOf } from '../api/api-error';
import { Button } from './button';
import { describeError } from './describe-error';
import { Notice } from './notice';

interface Submission {
  error: Error | null;
  isPending: boolean;
}

const FormState = createContext<Submission & { errorId?: string }>({ error: null, isPending: false });

export type FormValues = Record<string, string>;

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  submission: Submission;
  onSubmit: (values: FormValues) => void;
}

function isAtFault(name: string | undefined, error: Error | null): boolean {
  return Boolean(name) && `${problemOf(error)?.field ?? ''}.`.startsWith(`${name ?? ''}.`);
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

  useEffect(() => {
    const fields = [...(form.current?.querySelectorAll<HTMLInputElement>('[name]') ?? [])];
    const field = fields.find(({ name }) => isAtFault(name, error));
    if (!field) return;
    unfold(field);
    field.focus();
  }, [error]);

  return (
    <FormState value={{ error, isPending, errorId }}>
      <form
        ref={form}
        className="stack"
        onInvalid={(event) => unfold(event.target as Element)}
        onSubmit={(event) => {
          event.preventDefault();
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

export function FormError(): ReactNode {
  const { error, errorId } = use(FormState);
  return (
    error && (
      <Notice tone="error" id={errorId}>
        {describeError(error)}
      </Notice>
    )
  );
}

export function Submit(props: ComponentProps<typeof Button>): ReactNode {
  return <Button type="submit" look="primary" busy={use(FormState).isPending} {...props} />;
}
