import { createServer } from 'node:http';
import { SMTPServer } from 'smtp-server';

const [smtpPort, webRiskPort] = process.argv.slice(2).map(Number);

const mailServer = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  onData(message, { envelope }, done) {
    message.resume().on('end', () => {
      for (const { address } of envelope.rcptTo) console.log(`mail for ${address}`);
      done();
    });
  },
});
// A sender that gave up during a freeze has left a broken connection behind.
mailServer.on('error', () => undefined).listen(smtpPort, '127.0.0.1');

createServer((request, response) => {
  const uri = new URL(String(request.url), 'http://localhost').searchParams.get('uri');
  const threat = { threatTypes: ['MALWARE'], expireTime: '2100-01-01T00:00:00Z' };
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify(uri?.endsWith('/malware') ? { threat } : {}));
}).listen(webRiskPort, '127.0.0.1');
