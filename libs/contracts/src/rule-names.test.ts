import Bowser from 'bowser';
import { SYSTEMS } from './rule-names';

test('a rule can name every system that the parser of user agents tells apart, and no other', () => {
  expect(SYSTEMS.toSorted()).toEqual([...Object.values(Bowser.OS_MAP), 'unknown'].sort());
});
