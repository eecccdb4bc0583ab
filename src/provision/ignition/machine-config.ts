import { stringify } from 'yaml';
import type { IgnitionConfig } from './document.ts';

/** `role` names the pool. Kubernetes reads YAML 1.1, where a pool called `on` would need quotes. */
export function machineConfig(config: IgnitionConfig, role: string): string {
  const metadata = { name: `99-${role}-kubelet-preflight`, labels: { 'machineconfiguration.openshift.io/role': role } };
  return stringify(
    { apiVersion: 'machineconfiguration.openshift.io/v1', kind: 'MachineConfig', metadata, spec: { config } },
    { version: '1.1', lineWidth: 0, blockQuote: 'literal' },
  );
}
