import type { ApiClient, ShorthopClient, TestAccount } from '@shorthop/testing';

export async function makeWorkspace(owner: ApiClient, fields: object = {}): Promise<string> {
  const response = await owner.post('/workspaces', { name: 'Team', ...fields }).expect(201);
  return (response.body as { id: string }).id;
}

/** Answers the invitation's token. */
export async function invite(
  owner: ApiClient,
  workspace: string,
  email: string,
  role = 'editor',
): Promise<string> {
  const response = await owner.post(`/workspaces/${workspace}/invitations`, { email, role }).expect(201);
  return (response.body as { token: string }).token;
}

export async function addMember(
  owner: ApiClient,
  workspace: string,
  member: TestAccount,
  role: string,
): Promise<void> {
  await member
    .post('/invitations/accept', { token: await invite(owner, workspace, member.email, role) })
    .expect(200);
}

/** Makes a new link, and answers its code. */
export async function shortenIn(client: ApiClient, workspace: string, fields: object = {}): Promise<string> {
  const link = { long_url: 'https://example.com/', title: 'Poster', ...fields };
  const response = await client.post(`/links?workspace=${workspace}`, link).expect(201);
  return (response.body as { code: string }).code;
}

/** What a visitor gets at each code: `redirect`, or the code of the problem. */
export function fatesOf(shorthop: ShorthopClient, ...codes: string[]): Promise<string[]> {
  return Promise.all(
    codes.map(async (code) => {
      const response = await shorthop.visit(`/${code}`).set('Accept', 'application/json');
      return response.status === 302 ? 'redirect' : (response.body as { code: string }).code;
    }),
  );
}
