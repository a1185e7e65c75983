import { readSettings } from './settings';
import { signInOptions } from './sign-in';

const read = (settings) =>
  signInOptions(
    readSettings(
      Object.fromEntries(Object.entries(settings).map(([name, value]) => [`SHORTHOP_${name}`, value])),
    ),
  );
const provider = { OIDC_ISSUER: 'https://id.example/realms/staff', OIDC_CLIENT_ID: 'shorthop' };

it('reads domains as people write them', () => {
  const { oidc } = read({ ...provider, OIDC_EMAIL_DOMAINS: '@Example.com, sub.example.org,' });
  expect(oidc.emailDomains).toEqual(['example.com', 'sub.example.org']);
});

it.each([
  [{ PASSWORD_SIGN_IN: 'off' }, 'OIDC_ISSUER is needed'],
  [{ OIDC_CLIENT_ID: 'shorthop' }, 'OIDC_ISSUER is needed'],
  [{ OIDC_ISSUER: provider.OIDC_ISSUER }, 'OIDC_CLIENT_ID is needed'],
  [{ ...provider, OIDC_ISSUER: 'id.example' }, 'must be an https URL'],
  [{ ...provider, OIDC_ISSUER: 'http://id.example' }, 'must be an https URL'],
  [{ ...provider, OIDC_ISSUER: 'https://id.example/.well-known/openid-configuration' }, 'the issuer itself'],
  [{ ...provider, OIDC_EMAIL_DOMAINS: '*.example.com' }, 'whole domains'],
])('refuses %j', (settings, message) => {
  expect(() => read(settings)).toThrow(message);
});
