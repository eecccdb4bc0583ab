import t from 'tap';
import wildcard from '../../checks/plan-wildcard.ts';
import { DOMAIN, FIRST, judgePlan, ZONE } from '../support/plan.ts';

const under = (domain) => judgePlan(wildcard, { zones: { [FIRST]: { ...ZONE, [`*.${domain}`]: '192.0.2.6' } } });

t.test('judges a wildcard by the domain that it covers', async (t) => {
  t.equal((await under(`apps.${DOMAIN}`)).status, 'pass');
  t.match(await under(DOMAIN), { status: 'fail', summary: `a wildcard covers *.${DOMAIN}` });
  t.match(await under('example.test'), { status: 'warn', summary: 'a wildcard covers *.example.test' });
});

t.test('silence is no proof that there is none', async (t) => {
  t.equal((await judgePlan(wildcard, { zones: { [FIRST]: 'silent' } })).status, 'skip');
});
