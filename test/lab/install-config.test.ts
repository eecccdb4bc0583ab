import t from 'tap';
import { issue } from '../support/authority.ts';
import { BALANCER, DOMAIN, FIRST, installConfig, masterIgn, SECOND } from '../support/plan.ts';
import { openSite } from './site.ts';

const [BOOTSTRAP, MIRROR] = ['192.0.2.20', '192.0.2.7'];
const [API, API_INT] = [`host-record=api.${DOMAIN},${BALANCER}`, `host-record=api-int.${DOMAIN},${BALANCER}`];
const OTHERS = [`address=/apps.${DOMAIN}/192.0.2.6`, `host-record=mirror.example.test,${MIRROR}`];
const balancer = (mode = 'tcp') =>
  [6443, 22623]
    .map((port) => `listen p${port}\n mode ${mode}\n bind ${BALANCER}:${port}\n server b ${BOOTSTRAP}:${port}`)
    .join('\n');
const tlsServer = (address, pem) =>
  `frontend f${address}\n mode http\n bind ${address} ssl crt ${pem}\n http-request return status 200`;

t.test('from an empty site to a bootstrap that serves', async (t) => {
  const site = await openSite(t);
  const [cluster, registry] = [issue('root-ca'), issue('site-ca')];
  const pem = ({ cert, key }) => cert + key;
  const imageDigestSources = [{ source: 'quay.io/okd/scos-release', mirrors: ['mirror.example.test:5000/okd'] }];
  await site.write(
    '/run/install-config.yaml',
    installConfig({ imageDigestSources, additionalTrustBundle: registry.cert }),
  );
  await site.write('/run/untrusting.yaml', installConfig({ imageDigestSources }));
  await site.write('/run/master.ign', masterIgn(`api-int.${DOMAIN}`, cluster.cert));
  await site.write('/run/stale.ign', masterIgn(`api-int.${DOMAIN}`, issue('root-ca').cert));
  await site.write(
    '/run/api.pem',
    pem(issue('api', { issuer: cluster, names: [`api.${DOMAIN}`, `api-int.${DOMAIN}`] })),
  );
  await site.write('/run/mirror.pem', pem(issue('mirror', { issuer: registry, names: ['mirror.example.test'] })));
  await site.write('/etc/resolv.conf', `nameserver ${FIRST}\nnameserver ${SECOND}\n`);
  const check = (file = 'install-config.yaml') => site.check('--install-config', `/run/${file}`);

  t.match(await check(), {
    exitCode: 1,
    'plan-dns': { summary: 'no name server is reachable' },
    'plan-ports': { status: 'skip' },
  });

  await site.dnsmasq(FIRST, API, API_INT, ...OTHERS);
  await site.dnsmasq(SECOND, API, ...OTHERS);
  const partial = await check();
  t.match(partial, {
    'plan-dns': { status: 'fail', summary: `name servers disagree about api-int.${DOMAIN}` },
    'plan-ports': { status: 'fail', summary: /22623 does not connect/ },
    'plan-mirrors': { status: 'fail', summary: /refuses the connection/ },
  });

  await site.dnsmasq(SECOND, `address=/${DOMAIN}/${BALANCER}`, ...OTHERS);
  await site.haproxy('balancer', balancer('http'));
  await site.haproxy('mirror', tlsServer(`${MIRROR}:5000`, '/run/mirror.pem'));
  t.match(await check('untrusting.yaml'), {
    'plan-wildcard': { status: 'fail' },
    'plan-reverse-dns': { status: 'warn', findings: [{ message: SECOND }] },
    'plan-ports': { status: 'fail', summary: /does not speak TLS/ },
    'plan-mirrors': { status: 'fail', summary: /not trusted/ },
  });

  const [, printedRecord] = /in dnsmasq: (\S+)\)/.exec(partial['plan-dns'].findings[0].fix);
  await site.dnsmasq(SECOND, API, printedRecord, ...OTHERS);
  await site.haproxy('balancer', balancer());
  t.match(await check(), {
    exitCode: 0,
    'plan-dns': { status: 'pass', summary: /proves nothing about the masters/ },
    'plan-reverse-dns': { status: 'pass' },
    'plan-wildcard': { status: 'pass' },
    'plan-ports': { status: 'pass', summary: /22623 resolves, and connects; nothing serves/ },
    'plan-mirrors': { status: 'pass' },
    binaries: { status: 'skip' },
  });

  await site.haproxy(
    'bootstrap',
    [6443, 22623].map((port) => tlsServer(`${BOOTSTRAP}:${port}`, '/run/api.pem')).join('\n'),
  );
  t.match(await check('master.ign'), { exitCode: 0, 'plan-ports': { summary: /22623 resolves, connects and serves/ } });
  t.match(await check('stale.ign'), {
    exitCode: 1,
    'plan-ports': { findings: [{ message: /22623.*unknown authority/ }] },
  });
});
