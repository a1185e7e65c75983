import { once } from 'node:events';
import { request } from 'node:http';
import { sharedShorthop } from '@shorthop/testing';
import { addMember, invite, makeWorkspace } from './team';

const shorthop = sharedShorthop();
let admin;
beforeAll(async () => {
  admin = await shorthop.account({ role: 'admin' });
}, 120_000);

/** Sends a call but for the end of its body. The function that it gives sends that, and answers the status. */
async function begin(account, method, path, body) {
  const text = JSON.stringify(body);
  const call = request(`${shorthop.url}/api/v1${path}`, {
    method,
    agent: false,
    headers: { Authorization: `Bearer ${account.jwt}`, 'Content-Length': text.length },
  });
  const answered = once(call, 'response');
  call.write(text.slice(0, -1));
  // A whole call in between gives the server time to identify the first.
  await account.get('/users/me').expect(200);
  return async () => {
    call.end(text.slice(-1));
    const [response] = await answered;
    return response.resume().statusCode;
  };
}

it.each([{ role: 'user' }, { active: false }])(
  "refuses an administrator's calls that were under way at the change %j",
  async (change) => {
    const [former, friend] = [await shorthop.account({ role: 'admin' }), await shorthop.account()];
    const workspace = await makeWorkspace(former);
    const calls = [
      await begin(former, 'PATCH', '/admin/users/me', { role: 'admin', active: true }),
      await begin(former, 'PATCH', `/admin/users/${friend.id}`, { role: 'admin' }),
      await begin(former, 'POST', `/admin/workspaces/${workspace}/owners`, { email: friend.email }),
    ];
    await admin.patch(`/admin/users/${former.id}`, change).expect(200);

    // It is 401 if the server got to the call only after the session had ended.
    for (const finish of calls) expect([401, 403]).toContain(await finish());
    expect((await admin.get(`/admin/users?q=${former.id}`)).body.users).toMatchObject([change]);
    await friend.get('/admin/users').expect(403);
    await friend.get(`/workspaces/${workspace}/members`).expect(403);
  },
);

it('ends the unused invitations of a member who is removed', async () => {
  const member = await shorthop.account();
  const [team, other] = [await makeWorkspace(admin), await makeWorkspace(admin)];
  const email = `${team}@example.com`;
  const [spare, elsewhere] = [await invite(admin, team, email), await invite(admin, other, email)];
  await addMember(admin, team, member, 'editor');
  await member.patch('/users/me', { email, current_password: member.password }).expect(200);

  await admin.delete(`/workspaces/${team}/members/${member.id}`).expect(204);
  await member.post('/invitations/accept', { token: spare }).expect(400);
  await member.post('/invitations/accept', { token: elsewhere }).expect(200);
});
