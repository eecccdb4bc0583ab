import t from 'tap';
import { bootContainer } from './harness/index.ts';
import { openSite } from './site.ts';

const NAME = 'api.example.test';
const ARGS = ['--only', 'api-dns', '--api-server', NAME];
const [KNOWING, DENYING, SILENT, ABSENT] = ['192.0.2.53', '192.0.2.54', '192.0.2.55', '192.0.2.56'];
const listing = (...servers) => servers.map((server) => `nameserver ${server}\n`).join('');

t.test('against glibc and dnsmasq', async (t) => {
  const site = await openSite(t);
  await site.dnsmasq(KNOWING, `host-record=${NAME},192.0.2.5,2001:db8::5`);
  await site.dnsmasq(DENYING);
  await site.dnsmasq(SILENT);
  await site.run(`kill -STOP $(cat /run/${SILENT}.pid)`);
  const judged = async (...args) => (await site.check(...ARGS, ...args))['api-dns'];

  const rows = [
    [listing(KNOWING), 'pass', /resolves to (?=.*192\.0\.2\.5)(?=.*2001:db8::5)/],
    [listing(DENYING), 'fail', /^no such name/],
    [listing(SILENT, ABSENT), 'fail', /no name server is reachable/],
    ['', 'fail', /no name server is configured/],
    [listing(SILENT, KNOWING), 'warn', /gives no answer/, 'mends'],
    [listing(DENYING, KNOWING), 'fail', /disagree/, 'mends'],
    [listing(KNOWING, DENYING), 'warn', /disagree/, 'mends'],
    [listing(ABSENT, '192.0.2.57', '192.0.2.58', KNOWING), 'fail', /never asked/, 'mends'],
    [`\uFEFF${listing(KNOWING)}`, 'fail', /no name server is configured/, 'mends'],
    [`nameserver ${KNOWING}\r\n`, 'warn', /glibc ignores/, 'mends'],
    [`  nameserver ${KNOWING}\n`, 'warn', /glibc ignores/, 'mends'],
  ];
  for (const [text, status, summary, mends] of rows) {
    await site.write('/etc/resolv.conf', text);
    const result = await judged();
    t.match(result, { status, summary }, JSON.stringify(text));
    if (/glibc/.test(result.summary)) await t.rejects(site.run(`getent ahosts ${NAME}`), 'as glibc really does');
    if (!mends) continue;
    await site.run(result.findings[0].commands.join('\n'));
    t.match(await judged(), { status: 'pass' }, 'and its commands mend it');
  }

  await site.write('/etc/nsswitch.conf', 'passwd: files\nhosts: files [NOTFOUND=return] dns\n');
  const [blocked] = (await judged()).findings;
  t.match(blocked, { status: 'fail', summary: /never gets to DNS/ });
  await site.run(blocked.commands.join('\n'));
  await site.write('/etc/resolv.conf', `search other.test example.test\n${listing(KNOWING)}`);
  t.match(await judged('--api-server', 'api'), { status: 'pass', summary: /^api resolves to/ });
});

t.test('behind systemd-resolved', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  const judged = async (name = NAME) => (await guest.report(...ARGS, '--api-server', name)).checks[0];
  await guest.write('/etc/systemd/resolved.conf', '[Resolve]\nDNS=192.0.2.15\nLLMNR=no\n');
  await guest.run(`
    systemd-run dnsmasq -k --no-resolv --no-hosts --bind-interfaces --listen-address=192.0.2.15 --local=/test/ \\
      --host-record=${NAME},192.0.2.5 --host-record=api.site.local,192.0.2.5
    ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
    systemctl start systemd-resolved`);
  await guest.until(`getent ahosts ${NAME}`);
  t.match(await judged(), { status: 'pass', summary: /192\.0\.2\.5/ });
  t.match((await judged('gone.example.test')).findings[0], {
    status: 'fail',
    observed: /^192\.0\.2\.15 says no such name/,
  });
  t.match(await judged('api.site.local'), { status: 'fail', summary: /keeps \.local names/ });

  await guest.run('systemctl stop systemd-resolved');
  const [stopped] = (await judged()).findings;
  t.match(stopped, { status: 'fail', summary: /systemd-resolved/ });
  await guest.run(stopped.commands.join('\n'));
  t.equal((await judged()).status, 'pass');
});
