// A small site with no route out: a network namespace with an /etc and a /run of its own, where real servers run.
import { once } from 'node:events';
import { execa } from 'execa';
import { scratchFolder } from '../support/tree.ts';
import { builtAgent } from './harness/index.ts';

const SET_UP = `
  mount -t tmpfs site "$1"; mkdir "$1/upper" "$1/work"
  mount -t overlay etc -o "lowerdir=/etc,upperdir=$1/upper,workdir=$1/work" /etc
  mount -t tmpfs run /run
  rm -rf /etc/resolv.conf /etc/hosts /etc/kubelet-preflight
  : > /etc/resolv.conf; echo '127.0.0.1 localhost' > /etc/hosts; echo 'hosts: files dns' > /etc/nsswitch.conf
  echo 'timeouts: { dns: 5s, check: 60s, run: 60s }' > /run/patient.yaml
  ip link set lo up; ip address add 192.0.2.1/24 dev lo; ip address add 2001:db8::1/128 dev lo
  echo ready; exec cat`;

/** Every address of 192.0.2.0/24 is local in it. All that runs there ends with the test, or with its process. */
export async function openSite(t) {
  const isolation = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const holder = execa('unshare', [...isolation, 'sh', '-ec', SET_UP, 'sh', scratchFolder()], { stdin: 'pipe' });
  await Promise.race([once(holder.stdout, 'data'), holder]);
  t.teardown(async () => {
    holder.stdin.end();
    await holder;
  });
  const enter = ['net', 'mount=mnt', 'pid=pid_for_children'].map((kind) => {
    const [option, file = option] = kind.split('=');
    return `--${option}=/proc/${holder.pid}/ns/${file}`;
  });
  const inside = (args, options = {}) =>
    execa('nsenter', [...enter, ...args], {
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      extendEnv: false,
      ...options,
    });
  const run = (script, input = '') => inside(['sh', '-ec', script], { input });
  const write = (path, text) => run(`cat > ${path}`, text);
  const stop = (name) => `if [ -s /run/${name}.pid ]; then kill -9 $(cat /run/${name}.pid); rm /run/${name}.pid; fi`;
  /** A server that replaces another may have to wait for its port. */
  const start = (name, command) =>
    run(
      `${stop(name)}; for try in $(seq 100); do ${command} > /run/${name}.log 2>&1 && exit; sleep 0.1; done; cat /run/${name}.log; false`,
    );
  return {
    run,
    write,
    /** Starts or replaces the name server at `address`. It is the authority for `.test`. */
    async dnsmasq(address, ...lines) {
      const base = ['no-resolv', 'no-hosts', 'bind-interfaces', 'user=root', 'local=/test/', 'local=/arpa/'];
      await write(`/run/${address}.conf`, [...base, `listen-address=${address}`, ...lines, ''].join('\n'));
      await run(`ip address replace ${address}/32 dev lo`);
      await start(address, `dnsmasq --conf-file=/run/${address}.conf --pid-file=/run/${address}.pid`);
    },
    async haproxy(name, sections) {
      const defaults = 'defaults\n mode tcp\n retries 0\n timeout connect 5s\n timeout client 30s\n timeout server 30s';
      await write(`/run/${name}.cfg`, `global\n maxconn 50\n noreuseport\n${defaults}\n${sections}\n`);
      await start(name, `haproxy -D -f /run/${name}.cfg -p /run/${name}.pid`);
    },
    /** The results by check id, with `exitCode`. */
    async check(...args) {
      const { stdout, exitCode } = await inside(
        [builtAgent(), '--config=/run/patient.yaml', '--format=json', ...args],
        { reject: false },
      );
      return { exitCode, ...Object.fromEntries(JSON.parse(stdout).checks.map((one) => [one.id, one])) };
    },
  };
}
