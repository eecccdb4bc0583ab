// A modelled control-plane node, with short manifests in kubeadm's form.
import { issue } from './authority.ts';
import { resultOf } from './inspect.ts';
import { KUBEADM } from './system.ts';

export const MANIFESTS = '/etc/kubernetes/manifests';
export const API = `${MANIFESTS}/kube-apiserver.yaml`;
export const PKI = '/etc/kubernetes/pki';

export const manifest = (name, flags = [], mounted = PKI) => `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
  namespace: kube-system
spec:
  containers:
  - command:
${[name, ...flags].map((word) => `    - ${word}`).join('\n')}
    image: registry.example.test/${name}:v1
    name: ${name}
    volumeMounts:
    - mountPath: ${mounted}
      name: certs
  hostNetwork: true
  volumes:
  - hostPath:
      path: ${mounted}
      type: ${mounted.endsWith('.conf') ? 'FileOrCreate' : 'DirectoryOrCreate'}
    name: certs
`;

export const apiServer = (...flags) =>
  manifest('kube-apiserver', [
    `--tls-cert-file=${PKI}/apiserver.crt`,
    `--tls-private-key-file=${PKI}/apiserver.key`,
    ...flags,
  ]);

/** The files NAME.crt and NAME.key. */
export function pair(name, dates = {}) {
  const { cert, key } = issue(name, { until: 300, ...dates });
  return { [`${PKI}/${name}.crt`]: cert, [`${PKI}/${name}.key`]: key };
}

const withoutNulls = (files) => Object.fromEntries(Object.entries(files).filter(([, entry]) => entry !== null));

/** A null leaves one of the files out. */
export const controlPlane = (files = {}, more = {}) => ({
  base: KUBEADM,
  files: withoutNulls({
    [API]: apiServer(),
    [`${MANIFESTS}/etcd.yaml`]: manifest('etcd', ['--listen-client-urls=https://127.0.0.1:2379']),
    [`${MANIFESTS}/kube-controller-manager.yaml`]: manifest('kube-controller-manager'),
    [`${MANIFESTS}/kube-scheduler.yaml`]: manifest('kube-scheduler'),
    ...pair('apiserver'),
    [`${PKI}/ca.key`]: issue('ca').key,
    ...files,
  }),
  ...more,
});

export const judgingPlane = (check) => (files, more) => resultOf(check, controlPlane(files, more));
