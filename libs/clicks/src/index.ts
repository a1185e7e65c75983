export type { ClickSink } from './stream/click-sink';
export { createClickRecorder, type ClickRecorder } from './stream/recorder';
export { parseAddress, type Address } from './visitor/address';
export { describeAgent } from './visitor/agent';
export { countryCreditOf, openCountryDatabase, type CountrySource } from './visitor/country-database';
export { createFileKeyStore } from './visitor/keys/files';
export type { VisitorKeyStore } from './visitor/keys/key-store';
export { openPlaceFinder, type Place, type PlaceFinder } from './visitor/place';
export { startVisitorHasher, type VisitorHasher } from './visitor/visitor-hasher';
