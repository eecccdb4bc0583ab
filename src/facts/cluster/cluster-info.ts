// What kubeadm reads from a cluster as it joins.
import type { JoinCommand } from '../../model/join-command.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { fieldOf, parseYaml, textAt } from '../../model/yaml.ts';
import { certificateOf, encodedCertificates } from '../system/certificates.ts';
import type { Question } from './api-client.ts';

export interface ClusterInfo {
  /** Where kubeadm, and then the kubelet, go from here on. */
  server: string;
  authorities: { der: string; hash: string }[];
  /** The cluster signs this very document with each token that it knows. */
  signature: 'valid' | 'wrong' | 'absent' | 'none-at-all';
}

/** It needs no login, and the token is checked here, against the signature. */
export function clusterInfo({ discoveryToken }: JoinCommand): Question<ClusterInfo> {
  return {
    path: '/api/v1/namespaces/kube-public/configmaps/cluster-info',
    read(body) {
      const kubeconfig = textAt(body, 'data', 'kubeconfig');
      const clusters = fieldOf(parseYaml('cluster-info', kubeconfig).data, 'clusters');
      if (!Array.isArray(clusters)) return undefined;
      const cluster = fieldOf(clusters[0], 'cluster');
      const pem = Buffer.from(textAt(cluster, 'certificate-authority-data'), 'base64').toString();
      return {
        server: clipped(redact(textAt(cluster, 'server')), 300),
        authorities: encodedCertificates(pem).map((der) => ({ der, hash: publicKeyHash(der) })),
        signature: signatureOf(fieldOf(body, 'data') ?? {}, kubeconfig, discoveryToken?.() ?? ''),
      };
    },
  };
}

function publicKeyHash(der: string): string {
  const key = certificateOf(Buffer.from(der, 'base64')).publicKey.export({ type: 'spki', format: 'der' });
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(key).digest('hex');
}

/** A detached JWS, whose key is the token's secret half. */
function signatureOf(data: object, content: string, token: string): ClusterInfo['signature'] {
  const [id, secret = ''] = token.split('.');
  const [header, , signed] = textAt(data, `jws-kubeconfig-${id}`).split('.');
  if (!signed) return Object.keys(data).some((key) => key.startsWith('jws-')) ? 'absent' : 'none-at-all';
  const hmac = process.getBuiltinModule('node:crypto').createHmac('sha256', secret);
  const wanted = hmac.update(`${header}.${Buffer.from(content).toString('base64url')}`).digest('base64url');
  return signed === wanted ? 'valid' : 'wrong';
}

export const KUBEADM_CONFIG: Question<{ version: string; hasStableEndpoint: boolean }> = {
  path: '/api/v1/namespaces/kube-system/configmaps/kubeadm-config',
  read(body) {
    const { data } = parseYaml('kubeadm-config', textAt(body, 'data', 'ClusterConfiguration'));
    if (!data) return undefined;
    return {
      version: clipped(textAt(data, 'kubernetesVersion'), 40),
      hasStableEndpoint: textAt(data, 'controlPlaneEndpoint') !== '',
    };
  },
};

/** Before 1.24 its name ends in the version. */
export const KUBELET_CONFIG: Question<{ failSwapOn: boolean }> = {
  path: '/api/v1/namespaces/kube-system/configmaps/kubelet-config',
  read(body) {
    const { data } = parseYaml('kubelet-config', textAt(body, 'data', 'kubelet'));
    return data ? { failSwapOn: fieldOf(data, 'failSwapOn') !== false } : undefined;
  },
};
