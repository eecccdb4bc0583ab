import { faults } from '../../signature.ts';
import { EXEC, SETUP } from '../systemd.ts';
import { STOPS } from './shared.ts';

const OF_KUBELET = /kubelet|hyperkube/i;

/** systemd cannot run the kubelet. */
export const PROGRAM = faults({ ...STOPS, echoOf: ['os'] }, [
  {
    says: ['the kubelet is held, and starts by itself'],
    check: 'kubelet-health',
    summary: 'the gate holds the kubelet',
    fix: 'Run kubelet-preflight on the node, and apply the fix that it prints.',
  },
  {
    says: ['hyperkube: No such file or directory', 'hyperkube: command not found'],
    awaitsPivot: true,
    curedBy: ['program'],
    check: 'release-pivot',
    summary: 'hyperkube is missing: the host has not pivoted',
    fix: "It comes with the release's OS image. Run kubelet-preflight on the host, or read journalctl -u release-image -u release-image-pivot from the first boot on. A stamp /opt/openshift/.pivot-done that a failed pivot left must be deleted before a reboot tries again.",
  },
  {
    says: ['/usr/bin/kubelet: No such file or directory'],
    also: /\/usr\/local\/bin\/(?:kubelet\.sh|kubenswrapper)|kubensenter/,
    awaitsPivot: true,
    curedBy: ['program'],
    check: 'release-pivot',
    summary: '/usr/bin/kubelet is missing: the host has not pivoted',
    fix: "It comes with the release's OS image. Run kubelet-preflight on the host, or read the journal of release-image, node-image-pull or machine-config-daemon-firstboot.",
  },
  {
    says: [...EXEC, 'kubelet: No such file or directory', 'kubelet: command not found', 'kubelet: not found'],
    also: /kubelet(?:\.service: .{0,300}|\S{0,20}): (?:No such file|command not found|not found)/,
    unless: /\b(?:stat|open|mkdir|ls|cat|du) |CHDIR|modprobe|restorecon/,
    check: 'binaries',
    summary: "a program of the kubelet's unit is missing",
    fix: 'Install it at the path in the line, or correct the unit. If the file exists, its interpreter is missing: a script with CRLF line ends fails so.',
  },
  {
    says: [...EXEC, 'kubelet: Permission denied'],
    also: /kubelet.{0,300}Permission denied/,
    unless: /\b(?:stat|open|mkdir|write) /,
    check: 'binaries',
    summary: "a program of the kubelet's unit may not be run",
    fix: 'Give it mode 0755, move it off any noexec mount, and under SELinux run restorecon on it.',
  },
  {
    says: [
      ...EXEC,
      'cannot execute binary file',
      'error while loading shared libraries',
      'bad interpreter',
      '/usr/bin/env: ',
    ],
    also: OF_KUBELET,
    unless: /\.go:\d/,
    check: 'binaries',
    summary: "a program of the kubelet's unit cannot run on this host",
    fix: "Download it again, whole and for this host's architecture. A script needs a first line that names an installed interpreter.",
  },
  {
    says: ['kubelet: line ', 'kubelet: 1: ', 'kubelet: 2: '],
    also: /bin\/kubelet: (?:line )?\d{1,2}: .{0,80}(?:syntax error|not found|No such file)/i,
    check: 'binaries',
    summary: 'the kubelet is a text file, not a program',
    fix: 'It is probably the error page of a failed download: look with head -c 200. Download it again with curl -fL, and compare its checksum.',
  },
  {
    says: ['Failed to load environment files'],
    unless: /^(?!.*kubelet).*\.service: /,
    check: 'units',
    summary: 'an environment file that the unit requires is missing',
    fix: 'Restore the file in EnvironmentFile= (systemctl cat kubelet), or put a dash before its path.',
  },
  {
    says: [
      'more than one ExecStart',
      'has no ExecStart',
      'lacks both ExecStart',
      'bad unit file setting',
      'is masked',
      'Unbalanced quoting',
    ],
    also: OF_KUBELET,
    check: 'units',
    summary: 'systemd refuses kubelet.service',
    fix: 'Unmask it, or correct the line that systemd-analyze verify kubelet.service names. A drop-in needs an empty ExecStart= before its own. Then run systemctl daemon-reload.',
  },
  {
    says: ['.service not found'],
    also: /Failed to (?:re)?start kubelet|kubelet\.service: /,
    check: 'units',
    summary: 'kubelet.service, or a unit that it requires, is not installed',
    fix: "Install the unit that the line names, or take it out of the kubelet's Requires=.",
  },
  {
    says: ['kubelet.service/start deleted to break ordering cycle'],
    check: 'units',
    summary: 'systemd drops the start of the kubelet, to break an ordering cycle',
    fix: 'Remove one After= or Before= among the units that the lines before it name, and run systemctl daemon-reload.',
  },
  {
    says: SETUP.says,
    also: new RegExp(String.raw`kubelet.{0,80}${SETUP.step}|Failed at step (\w+) spawning \S*kubelet`),
    check: 'units',
    summary: "systemd cannot set up the kubelet's process (step %s)",
    fix: SETUP.fix,
  },
]);
