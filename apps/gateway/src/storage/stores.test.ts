import { describeGatewayStores } from './stores.contract';
import { useTemporaryStorage } from './temporary-storage';

describeGatewayStores(useTemporaryStorage());
