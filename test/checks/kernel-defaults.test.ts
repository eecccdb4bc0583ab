import t from 'tap';
import kernelDefaults from '../../checks/kernel-defaults.ts';
import { config, judging, kubelet, live } from '../support/system.ts';

const judged = judging(kernelDefaults);
const PROTECTED = config('protectKernelDefaults: true');

t.test('the fix takes out the line that is wrong, and saves the right value', async (t) => {
  t.same((await judged({}, { base: 'system/sysctl-larger-than-demanded' })).findings[0].commands, [
    "sed -i --follow-symlinks '1s|^|#|' /etc/sysctl.d/60-hardening.conf",
    "printf '%s\\n' '' kernel.panic=10 >> /etc/sysctl.d/99-zz-kubelet.conf",
    'sysctl -w kernel.panic=10',
  ]);
});

t.test('a file in /etc hides the vendor file of its name', async (t) => {
  const vendor = { ...PROTECTED, '/usr/lib/sysctl.d/50-panic.conf': '-kernel.pan* = 5\n' };
  t.equal((await judged(vendor)).status, 'warn');
  t.equal((await judged({ ...vendor, '/etc/sysctl.d/50-panic.conf': { link: '/dev/null' } })).status, 'pass');
});

t.test('on a live host, a value that no file sets is lost at boot', async (t) => {
  t.match(await judged(PROTECTED, live()), { status: 'warn', findings: [{ observed: /no file sets kernel.panic/ }] });
  const saved = { '/etc/sysctl.conf': 'kernel.panic=10\nvm.overcommit_memory=1\n' };
  t.equal((await judged({ ...PROTECTED, ...saved }, live())).status, 'pass');
});

t.test('a user namespace cannot write them, unless the gate excuses that', async (t) => {
  const files = { '/proc/1/uid_map': '0 100000 65536\n', '/proc/sys/kernel/panic': '0\n' };
  t.equal((await judged(files)).status, 'fail');
  const gate = config('featureGates: { KubeletInUserNamespace: true }');
  t.equal((await judged({ ...files, ...gate }, kubelet('1.30.3'))).status, 'pass');
});

t.test('a value that was not captured is unknown', async (t) => {
  t.equal((await judged({ ...PROTECTED, '/proc/sys/kernel/keys': null })).status, 'unknown');
});
