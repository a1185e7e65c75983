export { createKeygen, type KeygenStores } from './keygen';
