// What runtime-config says of a daemon.json, against whether a real dockerd starts with it.
import { execa } from 'execa';
import t from 'tap';
import runtimeConfig from '../../../checks/runtime-config.ts';
import { parseVersion } from '../../../src/model/version.ts';
import { resultOf } from '../../support/inspect.ts';
import { bootContainer } from '../harness/index.ts';
import { SUITES, unpacked } from './packages.ts';

/** The text of daemon.json, and further flags. */
const SETTINGS = [
  ['{}'],
  [''],
  ['\uFEFF{}'],
  ['{}}'],
  ['{\r\n"debug": false\r\n}\r\n'],
  ['{"debug": false,}'],
  ['{\n// quiet\n"debug": false}'],
  ['{"debug": "false"}'],
  ['{"Debug": false}'],
  ['{"cgroup-driver": "systemd"}'],
  ['{"no-such-option": 1}'],
  ['{"insecure-registry": ["a.test"]}'],
  ['{"insecure-registries": "a.test"}'],
  ['{"insecure-registries": ["http://a.test"], "registry-mirrors": ["https://b.test"]}'],
  ['{"insecure-registries": ["ftp://a.test"]}'],
  ['{"insecure-registries": ["a.test"]}', '--insecure-registry b.test'],
  ['{"registry-mirrors": ["b.test"]}'],
  ['{"exec-opts": ["native.cgroupdriver=cgroupfs"]}', '--exec-opt native.cgroupdriver=cgroupfs'],
  ['{"exec-opts": ["native.cgroupdriver=cgroup"]}'],
  ['{"hosts": ["unix:///run/docker.sock"]}', '-H unix:///run/docker.sock'],
  ['{"log-opts": {"max-size": "1m", "max-file": 3}}'],
  ['{"log-opts": {"max-size": "1m"}}', '--log-level info'],
  ['{"log-driver": "journald", "log-opts": {"max-size": "1m"}}'],
  ['{"log-level": "verbose"}'],
  ['{"default-runtime": "nvidia"}'],
  ['{"runtimes": {"runc": {"path": "/usr/sbin/runc"}}}'],
  ['{"runtimes": {"spare": {"path": "/usr/bin/spare"}}}'],
  ['{"graph": "/var/lib/docker"}'],
  ['{"oom-score-adjust": 0}'],
  ['{}', '-H fd://'],
];

// A container has no iptables and no overlay of its own to offer.
const FLAGS =
  '--iptables=false --ip6tables=false --bridge=none --storage-driver=vfs --containerd=/run/containerd/containerd.sock';

async function starts(guest, flags) {
  const { stdout } = await guest.attempt(
    `: > /tmp/log
    /opt/dockerd ${FLAGS} ${flags} > /tmp/log 2>&1 &
    while kill -0 $! 2> /dev/null; do
      if grep -q 'API listen on' /tmp/log; then echo started; kill $!; wait; exit; fi
      sleep 0.1
    done`,
    { seconds: 120 },
  );
  return stdout.includes('started');
}

for (const suite of SUITES) {
  t.test(`dockerd of Debian ${suite}`, async (t) => {
    const program = `${await unpacked(suite, 'docker.io')}/usr/sbin/dockerd`;
    const { text: docker } = parseVersion((await execa(program, ['--version'])).stdout);
    const guest = await bootContainer(t);
    await guest.put(program, '/opt/dockerd');
    await guest.run('chmod 755 /opt/dockerd; systemctl start containerd');
    for (const [json, flags = ''] of SETTINGS) {
      await guest.write('/etc/docker/daemon.json', json);
      const files = {
        '/etc/docker/daemon.json': json,
        '/etc/systemd/system/docker.service.d/docker-options.conf': `[Service]\nEnvironment="DOCKER_OPTS=${flags}"\n`,
      };
      const { status } = await resultOf(runtimeConfig, { base: 'kubespray-docker', assume: { docker }, files });
      const real = await starts(guest, flags);
      t.equal(status !== 'fail', real, `${docker} ${real ? 'starts' : 'exits'} with ${JSON.stringify(json)} ${flags}`);
    }
  });
}
