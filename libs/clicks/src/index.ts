export type { ClickSink } from './stream/click-sink';
export { createClickRecorder, type ClickRecorder } from './stream/recorder';
export { parseAddress, type Address } from './visitor/address';
export { describeAgent } from './visitor/agent';
export { openCountryFinder, type CountryFinder } from './visitor/country';
export { countryCreditOf, openCountryDatabase, type CountrySource } from './visitor/country-database';
