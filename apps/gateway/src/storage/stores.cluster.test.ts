import { useMongo } from '@shorthop/testing';
import { mongoSchemas, openMongoStorage } from '../mongo';
import { describeGatewayStores } from './stores.contract';

const freshMongo = useMongo(mongoSchemas);

describeGatewayStores(async () => openMongoStorage(await freshMongo()));
