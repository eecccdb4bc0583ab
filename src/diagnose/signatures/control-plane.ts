import { faults } from '../signature.ts';

/** How a runtime begins each line in /var/log/pods. */
const OF_POD = /^\S+ std(?:err|out) [FP] /;
const TO_ETCD = ['createTransport failed to connect', 'transport: Error while dialing'];

/** The logs of the API server, etcd, the scheduler and the controller manager. */
export const CONTROL_PLANE_FAULTS = faults({ layer: 'pods', effect: 'cluster', curedBy: ['serving'] }, [
  {
    says: [...TO_ETCD, 'rejected connection'],
    also: /(?::2379|rejected connection).*(?:certificate has expired|tls: expired certificate)/,
    recurs: true,
    cause: 'api-certificate-expired',
    summary: "the control plane's certificates have expired, or the clock is wrong",
  },
  {
    says: TO_ETCD,
    also: /:2379.*(?:x509: |tls: (?:bad|unknown) certificate)/,
    recurs: true,
    cause: 'etcd-certificate-refused',
  },
  {
    says: ['mvcc: database space exceeded', 'alarm:NOSPACE'],
    recurs: true,
    cause: 'etcd-full',
  },
  {
    says: [
      'cannot open database at',
      'failed to open database',
      'walpb: crc mismatch',
      'failed to recover v3 backend',
      'recovering backend from snapshot error',
      'failed to get all reachable pages',
      'invalid freelist page',
    ],
    also: /etcd|member\/|wal|v3 backend|from snapshot|^\S+ std(?:err|out) [FP] /,
    unless: /containerd/,
    cause: 'etcd-data-damaged',
  },
  {
    says: ['address already in use'],
    also: /listen tcp \S*:(6443|2379|2380|10257|10259): /,
    cause: 'port-in-use',
    summary: 'another process holds port %s',
  },
  {
    says: TO_ETCD,
    also: /:2379.*(?:connection refused|i\/o timeout|no route to host|no such host)/,
    failsFrom: { lines: 3 },
    recurs: true,
    outage: true,
    cause: 'etcd-unreachable',
  },
  {
    says: ['error creating storage factory', 'Unable to create storage backend'],
    vague: true,
    cause: 'etcd-unreachable',
  },
  {
    says: [' F Error: ', ' F panic: ', '"command failed"', '"level":"fatal"', ' C | ', ' F F0', ' F F1'],
    also: OF_POD,
    unless: /kubelet/i,
    vague: true,
    cause: 'control-plane-pod-crashes',
    summary: "the pod's program exits with an error",
  },
]);
