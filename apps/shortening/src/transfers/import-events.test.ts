import express from 'express';
import supertest from 'supertest';
import { createImportEvents } from './import-events';

test('an event is one line to any reader, whatever text it quotes', async () => {
  const event = { result: { rejected: [{ line: 2, reason: 'a\u2028b\u2029c\nd' }] } };
  const app = express().get('/', (_, response) => createImportEvents(response).end(event));
  const { text } = await supertest(app).get('/').buffer().expect(200);
  const lines = text.trimEnd().split(/[\n\r\u2028\u2029]/);
  expect(lines.map((line) => JSON.parse(line))).toEqual([event]);
});
