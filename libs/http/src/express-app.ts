import express, { type Express } from 'express';
import { messageClasses } from './message-classes';

/** Express swaps the prototype of each request and response for its own, unless they have it from the start. */
export function createApp(): Express {
  const app = express().disable('x-powered-by');
  app.request = Object.setPrototypeOf(
    messageClasses.IncomingMessage.prototype,
    app.request,
  ) as Express['request'];
  app.response = Object.setPrototypeOf(
    messageClasses.ServerResponse.prototype,
    app.response,
  ) as Express['response'];
  return app;
}
