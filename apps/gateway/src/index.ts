export type { Account } from './accounts/account';
export { createAccounts, type Accounts } from './accounts/accounts';
export { administer } from './admin/administer';
export { createGateway, type GatewayPolicy, type GatewayOptions, type GatewayService } from './gateway';
export { forwardInProcess } from './routing/in-process';
export { createSignInLinks, SIGN_IN_LINK_MINUTES } from './sessions/sign-in-links';
export type { GatewayStores } from './storage/stores';
export type { VisitOptions, VisitService } from './visits/visits';
