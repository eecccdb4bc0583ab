import t from 'tap';
import apiDns from '../../checks/api-dns.ts';
import resolvConf from '../../checks/resolv-conf.ts';
import { reportOn } from '../support/inspect.ts';
import { config, judging, kubelet, live } from '../support/system.ts';

const judged = judging(resolvConf);

t.test('the fix names the file that the host has', async (t) => {
  t.match((await judged({}, { base: 'kubelet/resolv-conf-path-missing' })).findings[0], {
    effect: 'pods',
    fix: /resolvConf: \/etc\/resolv.conf/,
  });
});

t.test('an enabled systemd-resolved will write its file, unless it has failed', async (t) => {
  const files = {
    ...config('resolvConf: /run/systemd/resolve/resolv.conf'),
    '/etc/systemd/system/sysinit.target.wants/systemd-resolved.service': { link: '/dev/null' },
  };
  t.match(await judged(files), { status: 'warn', findings: [{ transient: true }] });
  t.equal((await judged(files, live({ 'systemd-resolved.service': { ActiveState: 'failed' } }))).status, 'fail');
});

t.test('a folder is no resolver file', async (t) => {
  t.match(await judged(config('resolvConf: /etc/kubernetes')), {
    status: 'fail',
    findings: [{ message: /is a folder/ }],
  });
});

t.test('the limit on search domains follows the version', async (t) => {
  const files = { '/etc/resolv.conf': { append: 'search a.test b.test c.test d.test\r\n' } };
  t.equal((await judged(files, kubelet('1.25.3'))).status, 'warn');
  t.equal((await judged(files, kubelet('1.26.0'))).status, 'pass');
});

t.test('a link to a stub file that systemd-resolved no longer writes is mended by linking again', async (t) => {
  const files = { '/run/systemd/resolve/resolv.conf': 'nameserver 192.0.2.53\n' };
  t.match((await judged(files, { base: 'system/resolver-link-dangles' })).findings, [
    { status: 'fail', commands: ['ln -sfn /run/systemd/resolve/resolv.conf /etc/resolv.conf'] },
  ]);
});

t.test("a missing /etc/resolv.conf that also hides the API server is api-dns's failure alone", async (t) => {
  const files = { '/etc/kubernetes/kubelet.conf': { replace: [['192.0.2.10', 'api.example.test']] } };
  const { checks } = await reportOn([resolvConf, apiDns], { base: 'system/resolver-link-dangles', files });
  t.match(checks, [{ status: 'skip', summary: /see api-dns/ }, { status: 'fail' }]);
});

t.test('a file that lists only a loopback address is not offered', async (t) => {
  const files = { '/etc/resolv.conf': 'nameserver 127.0.0.53\n' };
  t.match((await judged(files, { base: 'kubelet/resolv-conf-path-missing' })).findings, [
    { status: 'fail', fix: /start systemd-resolved/, commands: undefined },
  ]);
});
