import { operations, Problem } from '@shorthop/contracts';
import { routePathOf } from '@shorthop/http';
import type { Router } from 'express';

export const passwordsAreOff = (): Problem =>
  new Problem(
    'forbidden',
    'Passwords are switched off here. Use single sign-on in the web app, or an API key.',
  );

/** For `PASSWORD_SIGN_IN=off`. Goes before the routes that it closes. */
export function refusePasswords(router: Router): void {
  const { signUp, signIn, forgotPassword, resetPassword } = operations;
  router.post([signUp, signIn, forgotPassword, resetPassword].map(routePathOf), () => {
    throw passwordsAreOff();
  });
}
