// The costliest wrapper scripts that we could think of, held against the limits of the gate's unit.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { LIMITS } from '../../src/model/limits.ts';
import { PROJECT } from '../bundle.ts';
import { modelledHost } from '../modelled-host.ts';
import { BINARY, printTable, type Row } from './measure.ts';

const UNITS = '/etc/systemd/system';
const SELF = '/usr/local/bin/wrapper';
const ROOM = LIMITS.wrapperBytes - 1000;
const EARLIER_UNITS = 20;

const numbered = (count: number, text: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => text(at)).join('');
/** As often as a script has room for. */
const filled = (text: string, room = ROOM): string => text.repeat(Math.floor(room / text.length));
const nested = (open: string, core: string, close: string): string => {
  const depth = Math.floor(ROOM / (open + close).length);
  return open.repeat(depth) + core + close.repeat(depth);
};
const doubled = (times: number, seed: string): string => `A='${seed}'\n${'A="$A$A"\n'.repeat(times)}`;
const TWENTY = numbered(20, (at) => ` w${at}`);

const SCRIPTS: Readonly<Record<string, string>> = {
  'An ordinary wrapper': 'mkdir -p /var/log/pods',
  'A variable doubles': `A='x '\n${filled('A="$A $A"\n')}`,
  'An array doubles': `A=(x)\n${filled('A+=("${A[@]}")\n')}`,
  'The arguments double': `set -- x\n${filled('set -- "$@" "$@"\n')}`,
  'A long value in one word': `${doubled(14, 'x ')}mkdir ${filled('$A')}`,
  'Nested loops': `${numbered(200, (at) => `for v${at} in${TWENTY}; do `)}touch /tmp/$v1${'; done'.repeat(200)}`,
  'Functions that call the next': `f0() { :; }\n${numbered(7, (at) => `f${at + 1}() { ${`f${at}; `.repeat(500)}}\n`)}f7`,
  'A function calls itself': 'f() { f; f; }\nf',
  'It sources itself': filled(`. ${SELF}\n`),
  'It runs itself': filled(`${SELF}\n`),
  'eval doubles': `A=':;'\n${filled('A="$A$A"; eval "$A"\n')}`,
  'Patterns in paths': `${filled(`rm /${'*a'.repeat(200)}b\n`, ROOM / 2)}${filled(`test -f /${'a'.repeat(250)}\n`, ROOM / 2)}`,
  'A pattern in case': `${doubled(15, 'a')}case $A in ${filled('*a', ROOM / 2)}b) ;; esac`,
  'Brace expansion': `mkdir /tmp/${filled('{a,b}')} {1..999999999}`,
  'Nested braces': `mkdir ${nested('{a,', 'b', '}')}`,
  'A here-document': `cat > /tmp/a <<END\n${filled('$A $(b) `c`\n')}END`,
  'Many here-documents': filled('cat <<E\n$A\nE\n'),
  'Nested substitutions': `A=${nested('$(', ':', ')')}`,
  'Nested defaults': `A=${nested('${B:-', 'x', '}')}`,
  'Nested conditions': nested('if a; then ', ':', '; fi'),
  'Open brackets': `mkdir ${filled('[')}\ntest -f /a`,
  'One long pipeline': `${filled('a|')}a`,
  'Many copies': numbered(9000, (at) => `cp -r /a/${at} /etc/b/${at}\n`),
  'One copy of many files': `cp -r ${numbered(30_000, (at) => `/a${at} `)} /etc/b/`,
  'Many variables and calls': numbered(4900, (at) => `export V${at}=x\nmkdir /a\n`),
  'A long PATH': `${doubled(13, '/a:')}PATH=$A\n${numbered(9000, (at) => `p${at}\n`)}`,
  'A chain of env': `${filled('env ')}true`,
  'Past the size limit': filled('x', LIMITS.fileBytes - 100),
};

const script = (text: string): object => ({ text: `#!/bin/bash\n${text}\n`, mode: '0755' });

/** The script runs before both daemons, wraps them, and is each earlier unit's. A file is missing, so that all of them are read. */
function hostWith(text: string): object {
  const earlier = Array.from({ length: EARLIER_UNITS }, (_, at) => `early-${at}.service`);
  const dropIn = (command: string): string =>
    `[Unit]\nWants=${earlier[0]}\nAfter=${earlier.slice(0, EARLIER_UNITS / 2).join(' ')}\n[Service]\nExecStartPre=${SELF}\nExecStart=\nExecStart=${SELF} ${command}\n`;
  return {
    base: 'kubeadm-containerd-1.7',
    files: {
      [SELF]: script(`${text}\nexec "$@"`),
      '/etc/kubernetes/pki/ca.crt': null,
      '/etc/containerd/config.toml': null,
      [`${UNITS}/kubelet.service.d/50-wrap.conf`]: dropIn(
        '/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS',
      ),
      [`${UNITS}/containerd.service.d/50-wrap.conf`]: dropIn('/usr/bin/containerd'),
      ...Object.fromEntries(
        earlier.map((name, at) => [
          `${UNITS}/${name}`,
          `[Unit]\nAfter=early-${at + 1}.service\n[Service]\nType=oneshot\nExecStart=${SELF}\n`,
        ]),
      ),
    },
  };
}

/** Many services that the kubelet requires, or many OCI runtimes, each of which has a budget of its own. */
function manyCallers(kind: 'units' | 'runtimes'): object {
  const names = Array.from({ length: 500 }, (_, at) => `caller-${at}`);
  const runtime = (name: string): string => {
    const table = `plugins."io.containerd.grpc.v1.cri".containerd.runtimes.${name}`;
    return `[${table}]\nruntime_type = "io.containerd.runc.v2"\n[${table}.options]\nBinaryName = "${SELF}"\n`;
  };
  const units = names.map((name) => `${name}.service`);
  const callers =
    kind === 'runtimes'
      ? { '/etc/containerd/config.toml': { append: names.map(runtime).join('') } }
      : {
          [`${UNITS}/kubelet.service.d/50-needs.conf`]: `[Unit]\nRequires=${units.join(' ')}\nAfter=${units.join(' ')}\n`,
          ...Object.fromEntries(units.map((name) => [`${UNITS}/${name}`, `[Service]\nExecStart=${SELF}\n`])),
        };
  return { base: 'kubeadm-containerd-1.7', files: { [SELF]: script(`${filled('a|')}a`), ...callers } };
}

function chainOfWrappers(): object {
  const links = Array.from({ length: 2 * LIMITS.wrapperScripts }, (_, at) => [
    `${SELF}-${at}`,
    script(`${filled('# a comment\n')}${SELF}-${at + 1}\nexec ${SELF}-${at + 1} "$@"`),
  ]);
  return { base: hostWith(`exec ${SELF}-0 "$@"`), files: Object.fromEntries(links) };
}

export async function benchWrappers(): Promise<void> {
  const unit = readFileSync(`${PROJECT}systemd/kubelet-preflight.service`, 'utf8');
  const [mebibytes = 0, seconds = 0] = [/^MemoryMax=(\d+)M$/m, /^TimeoutStartSec=(\d+)$/m].map((line) =>
    Number(line.exec(unit)?.[1]),
  );
  const hosts = Object.entries(SCRIPTS).map(([label, text]): [string, object] => [label, hostWith(text)]);
  hosts.push(
    ['A chain of wrappers', chainOfWrappers()],
    ['500 required units', manyCallers('units')],
    ['500 OCI runtimes', manyCallers('runtimes')],
  );
  const rows: Row[] = [];
  for (const [label, host] of hosts) {
    const check = [BINARY, 'check', ...(await modelledHost(host)).args];
    const command = ['-f', '%e %M %U %S', 'timeout', '--signal=KILL', '--foreground', String(seconds), ...check];
    const { status, stderr } = spawnSync('/usr/bin/time', command, {
      env: { PATH: '/usr/bin' },
      stdio: ['ignore', 'ignore', 'pipe'],
      encoding: 'utf8',
    });
    const [time = Number.NaN, peak = Number.NaN, user = 0, system = 0] = (stderr.trim().split('\n').at(-1) ?? '')
      .split(' ')
      .map(Number);
    const holds = (status === 0 || status === 1) && time < seconds && peak / 1024 < mebibytes;
    rows.push([
      holds ? label : `${label}: PAST THE LIMITS`,
      { ms: time * 1000, mebibytes: peak / 1024, processorMs: (user + system) * 1000 },
    ]);
    if (!holds) process.exitCode = 1;
  }
  printTable(`Wrapper scripts, where the unit allows ${seconds} s and ${mebibytes} MiB`, rows);
}
