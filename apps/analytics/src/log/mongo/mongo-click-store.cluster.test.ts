import { useMongo } from '@shorthop/testing';
import { mongoSchemas, openMongoStorage } from '../../mongo';
import { clickStoreContract } from '../click-store.contract';

const freshMongo = useMongo(mongoSchemas);

clickStoreContract(async () => openMongoStorage(await freshMongo()));
