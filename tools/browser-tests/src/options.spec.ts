import { userAgents } from '@shorthop/testing';
import { audit } from './support/audit';
import { expect, SECOND_DOMAIN, test } from './support/fixtures';
import {
  button,
  expectToast,
  field,
  fill,
  makeLink,
  readLink,
  region,
  shorten,
  unfold,
  valueOf,
} from './support/steps';

test('an alias that is taken on one domain is free on another', async ({
  page,
  account,
  shorthop,
  landing,
  watch,
}) => {
  watch.expectError(/status of 409/);
  await makeLink(account, { long_url: `${landing}/main`, alias: 'twin' });
  await page.goto('/');
  await unfold(page, 'Options');
  await fill(page, { 'Long link': `${landing}/second`, 'Custom ending': 'twin' });
  await unfold(page, 'Options');
  await button(page, 'Shorten').click();
  await expect(page.getByRole('alert')).toContainText('Custom ending is taken');
  await expect(field(page, 'Custom ending')).toBeFocused();

  await field(page, 'Domain').selectOption(SECOND_DOMAIN);
  expect(await shorten(page)).toBe(`http://${SECOND_DOMAIN}/twin`);
  await shorthop.visit('/twin').set('Host', SECOND_DOMAIN).expect('Location', `${landing}/second`);
  await page.getByRole('link', { name: 'Statistics' }).click();
  await expect(valueOf(page, 'Destination').first()).toHaveText(`${landing}/second`);
});

test('a password guards a link that forwards its query, until it is removed', async ({
  page,
  account,
  landing,
}) => {
  await page.goto('/');
  await unfold(page, 'Options');
  await unfold(page, 'Password');
  await field(page, 'Link password').fill('sesame');
  await unfold(page, 'Query forwarding');
  await page.getByLabel('Forward the query').check();
  const shortUrl = await shorten(page, `${landing}/p?id=4`);

  await page.goto(`${shortUrl}?q=blue+sky`);
  await field(page, 'Password').fill('sesame');
  await audit(page, 'visitor-password');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${landing}/p?id=4&q=blue+sky`);

  await page.goto('/app/links');
  await button(page, 'Edit').click();
  await unfold(page, 'Password');
  await page.getByLabel('Remove the password').check();
  await button(page, 'Save').click();
  await expectToast(page, 'Link saved.');
  const code = new URL(shortUrl).pathname.slice(1);
  expect(await readLink(account, code)).toMatchObject({ has_password: false, forward_query: true });
});

test('rules and a split steer visits, counted for each destination', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  await page.goto('/');
  await field(page, 'Long link').fill(`${landing}/a`);
  await unfold(page, 'Options');
  await unfold(page, 'Rules');
  for (const [index, system] of ['iOS', 'Android'].entries()) {
    await button(page, 'Add a rule').click();
    const rule = page.getByRole('group', { name: `Rule ${index + 1}` });
    await rule.getByLabel(system).check();
    await field(rule, 'Send them to').fill(`${landing}/${system}`);
  }
  await unfold(page, 'Split');
  await button(page, 'Add a destination').click();
  await field(page, 'Destination 2').fill(`${landing}/b`);
  await audit(page, 'home-rules');
  const { pathname } = new URL(await shorten(page));

  await shorthop.visit(pathname).set('User-Agent', userAgents.iphone).expect('Location', `${landing}/iOS`);
  await shorthop
    .visit(pathname)
    .set('User-Agent', userAgents.android)
    .expect('Location', `${landing}/Android`);
  const clicks: Record<string, number> = { iOS: 1, Android: 1 };
  for (let visit = 0; visit < 40; visit++) {
    const name = new URL(String((await shorthop.visit(pathname)).headers.location)).pathname.slice(1);
    clicks[name] = (clicks[name] ?? 0) + 1;
  }
  expect(Object.keys(clicks).sort()).toEqual(['Android', 'a', 'b', 'iOS']);

  await page.getByRole('link', { name: 'Statistics' }).click();
  for (const [name, count] of Object.entries(clicks)) {
    await expect(region(page, 'Destinations')).toContainText(`/${name} ${count} `);
  }
  await button(page, 'Edit').click();
  await unfold(page, 'Rules');
  await button(page, 'Move up').click();
  await fill(page.getByRole('group', { name: 'Rule 1' }), { Countries: 'DE, AT', Languages: 'de' });
  await button(page, 'Save').click();
  await expect(region(page, 'History')).toContainText('country DE or AT');
  expect((await readLink(account, pathname.slice(1))).rules.map(({ when }) => when)).toEqual([
    { country: ['DE', 'AT'], language: ['de'], system: ['Android'] },
    { system: ['iOS'] },
  ]);
  await audit(page, 'link-options');
});
