import type { User } from '@shorthop/client';
import type { ComponentProps, ReactNode } from 'react';
import { TextField } from '../ui/fields';

type Overrides = Partial<ComponentProps<typeof TextField>>;

export function NameFields({ user }: { user?: User }): ReactNode {
  return (
    <div className="field-grid">
      <TextField
        label="First name"
        name="firstname"
        autoComplete="given-name"
        required
        defaultValue={user?.firstname}
      />
      <TextField
        label="Last name"
        name="lastname"
        autoComplete="family-name"
        required
        defaultValue={user?.lastname}
      />
    </div>
  );
}

export function EmailField(props: Overrides): ReactNode {
  return <TextField label="Email" name="email" type="email" autoComplete="username" required {...props} />;
}

export function PasswordField(props: Overrides): ReactNode {
  return (
    <TextField
      label="Password"
      name="password"
      type="password"
      autoComplete="current-password"
      required
      {...props}
    />
  );
}

export function NewPasswordField(props: Overrides): ReactNode {
  return <PasswordField autoComplete="new-password" minLength={8} hint="At least 8 characters." {...props} />;
}

/** Not numeric, since a recovery code has letters. */
export function CodeField(props: Overrides): ReactNode {
  return (
    <TextField
      label="Code"
      name="totp"
      hint="From your authenticator app, or one of your recovery codes."
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      maxLength={64}
      required
      autoFocus
      {...props}
    />
  );
}
