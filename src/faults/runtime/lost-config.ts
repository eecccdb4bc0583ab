import type { Fact } from '../../facts/fact.ts';
import { loadableSettings } from '../../facts/kubelet/settings.ts';
import { exists, ifCaptured } from '../../host/host.ts';
import { type Evidence, place } from '../../model/evidence.ts';

/** Why the kubelet falls back on its defaults for the runtime and the cgroup driver, though a config was written for it. */
export interface LostConfig {
  /** A whole sentence. */
  note: string;
  evidence: Evidence[];
  fix: string;
}

const KUBEADM_CONFIG = '/var/lib/kubelet/config.yaml';
const INSTALLED_CONFIGS = ['/etc/kubernetes/kubelet-config.yaml', KUBEADM_CONFIG];
const KUBEADM_DROP_IN = '10-kubeadm.conf';
const RELOAD = 'Then run systemctl daemon-reload, and restart the kubelet.';

export const lostConfig: Fact<LostConfig | undefined> = async ({ host, get }) => {
  const { configFile, launch } = await get(loadableSettings);
  const path = configFile ? undefined : INSTALLED_CONFIGS.find((one) => ifCaptured(() => exists(host, one)));
  const { settings } = launch.unit;
  const [start, ...replaced] = settings.filter(({ key, value }) => key === 'ExecStart' && value).reverse();
  if (!path || !start) return undefined;
  const original = replaced.find(({ value }) => /--config|\$/.test(value));
  if (original) {
    return {
      note: `${place(start.source)} replaces the command line of ${original.source.path}, and leaves out --config.`,
      evidence: [start.source],
      fix: `Give ExecStart= in ${place(start.source)} the arguments of ${place(original.source)} too, so that the kubelet reads ${path}. ${RELOAD}`,
    };
  }
  // The kubelet's own package starts it with no arguments at all.
  if (launch.args.length > 0 || path !== KUBEADM_CONFIG) return undefined;
  return {
    note: `kubelet.service lacks kubeadm's drop-in, ${KUBEADM_DROP_IN}, which passes --config, --kubeconfig and kubeadm's flags.`,
    evidence: [start.source],
    fix: `Restore ${KUBEADM_DROP_IN} in /usr/lib/systemd/system/kubelet.service.d: install the kubeadm package again, or copy the file from another node. ${RELOAD}`,
  };
};
