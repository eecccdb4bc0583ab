import t from 'tap';
import firewall from '../../checks/firewall.ts';
import { judging } from '../support/system.ts';

const judged = judging(firewall);
const ufw = (...rules) => ({
  '/etc/ufw/ufw.conf': 'ENABLED=yes\n',
  '/etc/systemd/system/multi-user.target.wants/ufw.service': { link: '/usr/lib/systemd/system/ufw.service' },
  '/etc/ufw/user.rules': rules.map((rule) => `### tuple ### ${rule} 0.0.0.0/0 any 192.0.2.0/24 in\n`).join(''),
});

t.test('ufw needs a rule that covers the port', async (t) => {
  t.match((await judged(ufw('allow tcp 22', 'allow udp 10250'))).findings, [
    { status: 'warn', commands: ['ufw allow 10250/tcp'] },
  ]);
  t.equal((await judged(ufw('allow tcp 22,10250:10259'))).status, 'pass');
  t.equal((await judged(ufw('allow any any'))).status, 'pass');
});

t.test('a masked firewalld is off', async (t) => {
  const masked = { '/etc/systemd/system/firewalld.service': { link: '/dev/null' } };
  t.equal((await judged(masked, { base: 'system/firewalld-without-a-rule' })).status, 'pass');
});
