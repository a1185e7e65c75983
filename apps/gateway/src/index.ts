export type { Account } from './accounts/account';
export { createAccounts, type Accounts } from './accounts/accounts';
export { createGateway, type GatewayPolicy, type GatewayOptions } from './gateway';
export type { GatewayStores } from './storage/stores';
export type { VisitOptions } from './visits';
