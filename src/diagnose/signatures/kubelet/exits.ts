import { faults } from '../../signature.ts';
import { KUBELET_PROGRAMS, STOPS } from './shared.ts';

/** How the kubelet's last line begins, from 1.10 to today. */
const LAST_WORDS = [
  'failed to run Kubelet',
  '"command failed"',
  'Failed to start ContainerManager',
  'Failed to start cAdvisor',
];

/** The kubelet gives a reason that no other signature knows. */
export const OTHER_ERRORS = faults({ ...STOPS, curedBy: ['settled'], echoOf: ['os', 'host', 'runtime'] }, [
  {
    says: [
      ...LAST_WORDS,
      'Failed to listen and serve',
      'Failed to initialize internal modules',
      'failed to construct kubelet dependencies',
      ']: panic: ',
      ']: fatal error: ',
      ']: Error: ',
    ],
    also: /kubelet|hyperkube|ContainerManager|cAdvisor/i,
    unless: /^(?!.*(?:kubelet|hyperkube|kubenswrapper|k3s|rke2)[^\s[]{0,20}\[\d+\]: ).*\w\[\d+\]: /i,
    cause: 'kubelet-exits',
  },
  {
    says: ['.go:'],
    also: /(?:^|(?:kubelet|hyperkube)\S{0,20}: )F\d{4} /,
    cause: 'kubelet-exits',
    summary: 'the kubelet logs a fatal error',
  },
]);

export const EXITS = faults({ ...STOPS, vague: true, echoOf: ['os', 'host', 'runtime', 'kubeadm'] }, [
  {
    says: ['status=203/EXEC', 'status=127', 'status=126', 'status=11/SEGV', 'status=7/BUS'],
    also: /kubelet\.service|ExecStart=\S*(?:kubelet|hyperkube)/,
    awaitsPivot: true,
    curedBy: ['program'],
    cause: 'program-cannot-run',
    summary: "a program of the kubelet's unit is missing or cannot run",
  },
  {
    says: ["kubelet.service: Failed with result 'oom-kill'"],
    cause: 'kubelet-out-of-memory',
  },
  {
    says: ['Dependency failed for kube'],
    also: /kubelet/i,
    cause: 'required-unit-failed',
  },
  {
    says: ["It seems like the kubelet isn't running or healthy", 'The kubelet is not healthy after'],
    cause: 'kubelet-down',
    summary: 'kubeadm finds no healthy kubelet, and this log does not say why',
  },
  {
    says: [
      'kubelet.service: Main process exited',
      'kubelet.service: Control process exited',
      "kubelet.service: Failed with result 'resources'",
      'kubelet.service: Watchdog timeout',
      'kubelet.service: start operation timed out',
      'kubelet.service: start-pre operation timed out',
      '(code=exited, status=',
    ],
    also: /kubelet|hyperkube/i,
    unless: /status=0|code=killed, status=(?:15|9|2|1)\/|status=143/,
    cause: 'kubelet-down',
    quotes: KUBELET_PROGRAMS,
    summary: 'the kubelet does not stay up',
  },
]);
