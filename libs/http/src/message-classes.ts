import { IncomingMessage, ServerResponse } from 'node:http';

/**
 * For every server to make its requests and responses from; `createApp` gives them Express's methods. Changing the
 * prototype of each instead would slow all of `node:http`, and so the visits that share it.
 */
export const messageClasses = {
  IncomingMessage: class extends IncomingMessage {},
  ServerResponse: class<Request extends IncomingMessage> extends ServerResponse<Request> {},
};
