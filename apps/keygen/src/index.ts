export { createKeygen } from './keygen';
