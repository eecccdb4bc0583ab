import t from 'tap';
import reverse from '../../checks/plan-reverse-dns.ts';
import { reverseName } from '../../src/facts/plan/records.ts';
import { FIRST, judgePlan, ZONE } from '../support/plan.ts';

t.test('passes with a record, and warns without', async (t) => {
  t.match(await judgePlan(reverse), { status: 'pass', summary: '192.0.2.5 points back to api.okd.example.test' });
  const zones = { [FIRST]: { ...ZONE, '5.2.0.192.in-addr.arpa': undefined } };
  t.match((await judgePlan(reverse, { zones })).findings, [
    { status: 'warn', fix: 'ptr-record=5.2.0.192.in-addr.arpa,' },
  ]);
});

t.test('leaves missing names to plan-dns', async (t) => {
  t.match(await judgePlan(reverse, { zones: { [FIRST]: {} } }), { status: 'skip', summary: /see plan-dns/ });
});

t.test('spells out an IPv6 address', async (t) => {
  t.equal(reverseName('2001:db8::5'), `5.${'0.'.repeat(23)}8.b.d.0.1.0.0.2.ip6.arpa`);
});
