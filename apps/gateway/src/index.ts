export { createAccounts, type Accounts } from './accounts/accounts';
export { createGateway, type Gateway, type GatewayOptions, type GatewayParts } from './gateway';
export type { GatewayStores } from './storage/stores';
export type { VisitOptions } from './visits';
