export type { Account } from './accounts/account';
export { createAccounts, type Accounts } from './accounts/accounts';
export { createGateway, type GatewayPolicy, type GatewayOptions, type GatewayService } from './gateway';
export { forwardInProcess } from './routing/in-process';
export type { GatewayStores } from './storage/stores';
export type { VisitOptions, VisitService } from './visits/visits';
