import { faults } from '../../signature.ts';
import { EXEC, SETUP } from '../systemd.ts';
import { STOPS } from './shared.ts';

const OF_KUBELET = /kubelet|hyperkube/i;

/** systemd cannot run the kubelet. */
export const PROGRAM = faults({ ...STOPS, echoOf: ['os'] }, [
  {
    says: ['the kubelet is held, and starts by itself'],
    cause: 'kubelet-held',
  },
  {
    says: ['hyperkube: No such file or directory', 'hyperkube: command not found'],
    awaitsPivot: true,
    curedBy: ['program'],
    cause: 'pivot-not-done',
    summary: 'hyperkube is missing: the host has not pivoted',
  },
  {
    says: ['/usr/bin/kubelet: No such file or directory'],
    also: /\/usr\/local\/bin\/(?:kubelet\.sh|kubenswrapper)|kubensenter/,
    awaitsPivot: true,
    curedBy: ['program'],
    cause: 'pivot-not-done',
    summary: '/usr/bin/kubelet is missing: the host has not pivoted',
  },
  {
    says: [...EXEC, 'kubelet: No such file or directory', 'kubelet: command not found', 'kubelet: not found'],
    also: /kubelet(?:\.service: .{0,300}|\S{0,20}): (?:No such file|command not found|not found)/,
    unless: /\b(?:stat|open|mkdir|ls|cat|du) |CHDIR|modprobe|restorecon/,
    cause: 'program-missing',
    summary: "a program of the kubelet's unit is missing",
  },
  {
    says: [...EXEC, 'kubelet: Permission denied'],
    also: /kubelet.{0,300}Permission denied/,
    unless: /\b(?:stat|open|mkdir|write) /,
    cause: 'program-not-executable',
    summary: "a program of the kubelet's unit may not be run",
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
    cause: 'program-cannot-run',
    summary: "a program of the kubelet's unit cannot run on this host",
  },
  {
    says: ['kubelet: line ', 'kubelet: 1: ', 'kubelet: 2: '],
    also: /bin\/kubelet: (?:line )?\d{1,2}: .{0,80}(?:syntax error|not found|No such file)/i,
    cause: 'program-is-text',
    summary: 'the kubelet is a text file, not a program',
  },
  {
    says: ['Failed to load environment files'],
    unless: /^(?!.*kubelet).*\.service: /,
    cause: 'environment-file-missing',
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
    cause: 'unit-refused',
    summary: 'systemd refuses kubelet.service',
  },
  {
    says: ['.service not found'],
    also: /Failed to (?:re)?start kubelet|kubelet\.service: /,
    cause: 'unit-missing',
  },
  {
    says: ['kubelet.service/start deleted to break ordering cycle'],
    cause: 'unit-ordering-cycle',
  },
  {
    says: SETUP.says,
    also: new RegExp(String.raw`kubelet.{0,80}${SETUP.step}|Failed at step (\w+) spawning \S*kubelet`),
    cause: 'unit-setup-fails',
    summary: "systemd cannot set up the kubelet's process (step %s)",
  },
]);
