import { useMutation } from '@tanstack/react-query';
import {
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { keepFocusNearby } from './focus';
import { ignoreRepeatClick } from './repeat-click';
import { toast, toastError } from './toasts';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  /** Shows only the icon. Words in a `<span>` stay for screen readers. */
  iconOnly?: boolean;
  /** Ignores presses but, unlike `disabled`, keeps the keyboard's focus. */
  busy?: boolean;
  /** Takes a double click, or Enter pressed twice, as one press. */
  once?: boolean;
}

export function Button({
  look = 'plain',
  iconOnly,
  busy,
  once,
  onClick,
  ref,
  ...rest
}: ButtonProps): ReactNode {
  const element = useRef<HTMLButtonElement>(null);
  useImperativeHandle(ref, () => element.current as HTMLButtonElement, []);
  useLayoutEffect(() => keepFocusNearby(element.current), []);
  const [wasJustPressed, setJustPressed] = useState(false);
  const isInactive = Boolean(busy) || wasJustPressed;

  function press(event: MouseEvent<HTMLButtonElement>): void {
    if (isInactive) {
      event.preventDefault();
      return;
    }
    if (once) {
      setJustPressed(true);
      ignoreRepeatClick(event, () => setJustPressed(false));
    }
    onClick?.(event);
  }

  return (
    <button
      ref={element}
      type="button"
      className={`button ${look}${iconOnly ? ' icon-only' : ''}`}
      aria-disabled={isInactive || undefined}
      onClick={press}
      {...rest}
    />
  );
}

interface ActionButtonProps extends ButtonProps {
  action: () => Promise<unknown>;
  /** Announced once the action has worked. */
  done?: string;
}

/** Runs its action once a press, is busy meanwhile, and reports a failure in a toast. */
export function ActionButton({ action, done, ...rest }: ActionButtonProps): ReactNode {
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      await action();
      if (done) toast(done);
    },
    onError: toastError,
  });
  return <Button once busy={isPending} onClick={() => mutate()} {...rest} />;
}
