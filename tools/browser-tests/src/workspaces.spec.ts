import type { Page } from '@playwright/test';
import type { NewInvitationView, WorkspaceView } from '@shorthop/contracts';
import type { TestAccount } from '@shorthop/testing';
import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import { chooseInRow, dialog, listLinks, rows } from './support/link-steps';
import { button, expectToast, field, fill, heading } from './support/steps';

const long_url = 'https://example.com/spring-sale';
const switcher = (page: Page) => page.getByRole('button', { name: /^Workspace: / });
const member = (page: Page, { email }: TestAccount) =>
  page.getByRole('list', { name: 'Members' }).getByRole('listitem').filter({ hasText: email });

async function makeWorkspace(owner: TestAccount, name = 'Marketing'): Promise<string> {
  return ((await owner.post('/workspaces', { name }).expect(201)).body as WorkspaceView).id;
}

async function invite(
  owner: TestAccount,
  id: string,
  email: string,
  role = 'editor',
): Promise<NewInvitationView> {
  return (await owner.post(`/workspaces/${id}/invitations`, { email, role }).expect(201))
    .body as NewInvitationView;
}

async function join(owner: TestAccount, id: string, account: TestAccount, role?: string): Promise<void> {
  const { token } = await invite(owner, id, account.email, role);
  await account.post('/invitations/accept', { token }).expect(200);
}

async function addLink(account: TestAccount, workspace: string, title: string): Promise<void> {
  await account.post(`/links?workspace=${workspace}`, { long_url, title, tags: ['print'] }).expect(201);
}

async function switchTo(page: Page, name: string): Promise<void> {
  await switcher(page).press('Enter');
  await page.getByRole('menuitemradio', { name }).press('Enter');
  await expect(switcher(page)).toHaveText(name);
}

test('a workspace is made, and a newcomer joins it by a copied link that works once', async ({
  page,
  account,
  watch,
}) => {
  watch.expectError(/status of 400.*invitations\/preview/);
  const email = `new-${account.email}`;
  await page.goto('/app/members');
  await button(page, 'New workspace').click();
  await field(page, 'Workspace name').fill('Marketing');
  await field(page, 'New links').selectOption('never');
  await button(page, 'Create workspace').click();
  await field(page, 'Email').fill(email);
  await button(page, 'Invite').click();
  const url = await field(page, 'invitation link').inputValue();
  await audit(page, 'members');

  await page.goto(url);
  await expect(page.getByRole('alert')).toContainText('another address');
  await button(page, 'Sign out and go on').click();
  await fill(page, { 'First name': 'New', 'Last name': 'Colleague', Password: 'a good password' });
  await audit(page, 'invitation');
  await button(page, 'Create account and join').click();
  await expect(switcher(page)).toHaveText('Marketing');

  await button(page, 'Shorten a link').click();
  await field(dialog(page, 'New link in Marketing'), 'Destination').fill(long_url);
  await button(page, 'Create link').click();
  await expect(dialog(page)).toContainText('Never expires');
  await page.getByRole('link', { name: 'Open', exact: true }).click();
  await expect(page.getByRole('region', { name: 'History' })).toContainText(`Created by ${email}`);

  await page.goto(url);
  await expect(heading(page, 'This invitation no longer works')).toBeVisible();
});

test('a viewer signs in to accept, is offered no change, and loses the page when removed', async ({
  page,
  shorthop,
  watch,
}) => {
  watch.expectError(/status of 403/);
  const [owner, viewer] = await Promise.all([shorthop.account(), shorthop.account()]);
  const id = await makeWorkspace(owner);
  await addLink(owner, id, 'Poster');
  await page.goto((await invite(owner, id, viewer.email, 'viewer')).url);
  await page.getByRole('link', { name: 'Sign in to accept' }).click();
  await expect(heading(page, 'Sign in')).toBeVisible();
  await fill(page, { Email: viewer.email, Password: viewer.password });
  await page.keyboard.press('Enter');
  await button(page, 'Accept invitation').click();

  const changes = page.getByRole('button', {
    name: /^(New link|More|Edit|Duplicate|Move|Extend|Delete|Rename|Remove|Invite|Save|Role of)/,
  });
  const main = page.getByRole('main');
  const open = (name: string) =>
    page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name, exact: true }).click();
  await expect(rows(page)).toHaveCount(1);
  await expect(changes.or(page.getByRole('checkbox'))).toHaveCount(0);
  await audit(page, 'links-viewer');
  await page.getByRole('link', { name: 'Poster' }).click();
  await expect(main).toContainText(`Created by ${owner.email}`);
  await expect(changes).toHaveCount(0);
  for (const [name, text] of Object.entries({
    Tags: '1 link',
    Members: owner.email,
    Workspace: 'Workspace ID',
  })) {
    await open(name);
    await expect(main).toContainText(text);
    await expect(changes).toHaveCount(0);
  }

  await owner.delete(`/workspaces/${id}/members/${viewer.id}`).expect(204);
  await open('Links');
  await expect(heading(page, 'You cannot open this workspace')).toBeVisible();
});

test('two tabs keep two workspaces, and links move between them', async ({ page, context, account }) => {
  const id = await makeWorkspace(account);
  for (const title of ['Menu', 'Poster', 'Flyer']) await addLink(account, account.id, title);
  const titlesIn = async (workspace: string) =>
    (await listLinks(account, `workspace=${workspace}`)).map(({ title }) => title).sort();
  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(3);
  const other = await context.newPage();
  await other.goto(`/app/links?workspace=${id}`);
  await expect(other.getByText('No links yet')).toBeVisible();

  await page.goto('/app/new?url=example.com&title=Private');
  await button(page, 'Create link').click();
  await button(dialog(page, 'Your link is ready'), 'Close').click();
  expect(await titlesIn(id)).toEqual([]);
  await other.close();

  await chooseInRow(rows(page).filter({ hasText: 'Menu' }), 'Move');
  await button(dialog(page), 'Move').click();
  await expect(rows(page)).toHaveCount(3);
  await field(page, 'Select all shown').check();
  await audit(page, 'links-selected-to-move');
  await button(page, 'Move').click();
  await button(dialog(page), 'Move').press('Enter');
  await expectToast(page, '3 links moved to “Marketing”.');
  expect(await titlesIn(id)).toEqual(['Flyer', 'Menu', 'Poster', 'Private']);
  await button(page, 'Undo').press('Enter');
  await expectToast(page, '3 links changed back.');

  await switchTo(page, 'Marketing');
  await expect(rows(page)).toHaveText([/Menu/]);
  await page.goBack();
  await expect(rows(page)).toHaveCount(3);
});

test('an owner changes a role, removes a member, and hands over to leave', async ({
  page,
  account,
  shorthop,
}) => {
  const [leaver, heir] = await Promise.all([shorthop.account(), shorthop.account()]);
  const id = await makeWorkspace(account);
  for (const each of [leaver, heir]) await join(account, id, each);
  await leaver.post('/api-keys', { name: 'Newsletter script', workspace: id }).expect(201);
  await page.goto(`/app/members?workspace=${id}`);

  await member(page, heir).getByRole('button', { name: 'Role of' }).click();
  await page.getByRole('menuitemradio', { name: 'Viewer' }).click();
  await expectToast(page, 'is now Viewer');
  await button(page, `Remove ${leaver.email}`).click();
  await expect(page.getByRole('list', { name: 'API keys that end' })).toContainText('Newsletter script');
  await audit(page, 'remove-member');
  await button(dialog(page), 'Remove').click();
  await expect(dialog(page)).toHaveCount(0);
  await expect(member(page, leaver)).toHaveCount(0);

  await button(page, 'Leave').click();
  await field(page, 'New owner').selectOption(heir.id);
  await button(page, 'Hand over and leave').click();
  await expectToast(page, 'You have left');
  expect((await heir.get(`/workspaces/${id}/members`)).body.members).toMatchObject([
    { id: heir.id, role: 'owner' },
  ]);
});

test('a workspace is renamed, deleted by its name, and restored', async ({ page, account }) => {
  const id = await makeWorkspace(account);
  await addLink(account, id, 'Poster');
  await page.goto(`/app/workspace?workspace=${id}`);
  await field(page, 'Workspace name').fill('Press');
  await button(page, 'Save name').click();
  await expect(switcher(page)).toHaveText('Press');
  await field(page, 'New links').selectOption({ label: 'Expire after 30 days' });
  await button(page, 'Save lifetime').click();
  await audit(page, 'workspace-settings');

  await button(page, 'Delete workspace').click();
  const name = field(page, 'Type its name to confirm');
  await name.fill('Marketing');
  await name.press('Enter');
  await expect(page.getByRole('alert')).toContainText('not its name');
  await name.fill('Press');
  await name.press('Enter');
  await expectToast(page, '“Press” is deleted.');

  await page.goto('/app/workspaces');
  await audit(page, 'workspaces');
  await button(page, 'Restore Press').click();
  await expect(rows(page)).toHaveText([/Poster/]);
  expect((await account.get('/workspaces')).body.workspaces[1]).toMatchObject({ default_ttl: 30 * 86_400 });
});

test('deleting an account offers to move its personal links', async ({ page, account, shorthop }) => {
  const colleague = await shorthop.account();
  const id = await makeWorkspace(account);
  await join(account, id, colleague);
  await addLink(account, account.id, 'Poster');
  await page.goto('/app/settings');
  await expect(page.getByRole('region', { name: 'Delete account' })).toContainText(
    'make someone else an owner',
  );

  await account.patch(`/workspaces/${id}/members/${colleague.id}`, { role: 'owner' }).expect(200);
  await page.reload();
  await button(page, 'Delete account').click();
  await field(page, 'Your 1 personal link').selectOption(id);
  await field(dialog(page), 'Password').fill(account.password);
  await audit(page, 'delete-account-moving-links');
  await button(page, 'Delete for good').click();
  await expectToast(page, 'Your account is deleted.');
  await expect
    .poll(() => listLinks(colleague, `workspace=${id}`))
    .toMatchObject([{ title: 'Poster', status: 'active' }]);
});

test('an administrator suspends a reported workspace, and gives an orphaned one an owner', async ({
  page,
  shorthop,
}) => {
  const [admin, owner, editor] = await Promise.all([
    shorthop.account({ role: 'admin' }),
    shorthop.account(),
    shorthop.account(),
  ]);
  const id = await makeWorkspace(owner, 'Prizes');
  await join(owner, id, editor);
  await addLink(editor, id, 'Win');
  const statusOfLink = async () => (await listLinks(editor, `workspace=${id}`))[0]?.status;
  await admin.post(`/admin/users/${owner.id}/suspend`).expect(204);
  await signIn(page, shorthop, admin);

  await page.goto(
    `/app/admin?view=search&code=${String((await listLinks(editor, `workspace=${id}`))[0]?.code)}`,
  );
  await button(page, 'Suspend workspace').click();
  await button(dialog(page), 'Suspend').click();
  await expectToast(page, 'Workspace suspended.');
  expect(await statusOfLink()).toBe('blocked');

  await page.getByRole('link', { name: 'Prizes' }).click();
  await expect(page.getByText('Needs an owner')).toBeVisible();
  await audit(page, 'admin-workspaces');
  await button(page, 'Lift suspension').click();
  await expectToast(page, 'Suspension lifted.');
  expect(await statusOfLink()).toBe('active');
  await button(page, 'Give it an owner').click();
  await field(page, 'Email').fill(editor.email);
  await button(page, 'Make owner').click();
  await expect(page.getByRole('list', { name: 'Workspaces' })).toContainText(editor.email);
});
