import { failureOf } from './failure';

const atRcpt = (response: string) => ({
  code: 'EENVELOPE',
  command: 'RCPT TO',
  response,
  responseCode: parseInt(response),
});

test.each([
  ['refused', '550 5.1.1 <ada@example.com>: Recipient address rejected: User unknown'],
  ['refused', '550 5.1.1 <sender-spam@example.com>: no such user'],
  ['refused', '550 5.5.0 Mailbox unavailable'],
  ['refused', '550 Unrouteable address'],
  ['refused', '501 5.1.3 Bad recipient address syntax'],
  ['denied', '550 5.7.1 No'],
  ['denied', '553 5.7.1 <links@short.example>: Sender address rejected: not owned by user links'],
  ['denied', '550 5.1.0 <links@short.example>: Sender address rejected: User unknown'],
  ['denied', '553 5.1.8 Domain does not exist'],
  ['denied', '550-5.7.26 Not accepted\n550 5.7.26 from this domain'],
  ['denied', '550 relay not permitted'],
  ['denied', '550 [5.1.1.9] is listed at a DNS list'],
  ['denied', '553 sorry, not for you (#5.7.1)'],
  ['denied', '554 Transaction failed'],
  ['postponed', '450 4.1.1 Try later'],
])('%s: %s', (outcome, response) => expect(failureOf(atRcpt(response)).outcome).toBe(outcome));

test("the codes hold nothing of the server's text", () => {
  expect(failureOf(atRcpt('553 5.7.1 <ada@example.com>: No')).codes).toBe('EENVELOPE RCPT TO 553 5.7.1');
});
