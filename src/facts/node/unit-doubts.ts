import { exists, ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import type { Problem } from '../../model/finding.ts';
import { type FactContext, optional } from '../fact.ts';
import { layout } from '../installer/layout.ts';
import { stage } from '../kubelet/stage.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { environmentOf, type ServiceEnvironment } from '../systemd/environment.ts';
import type { Service } from '../systemd/service.ts';
import { enabledUnits, isOn, lastSetting, listSetting } from '../systemd/unit.ts';

/** kubeadm's deb package reads the first, and its rpm the second. Guides name either. */
export const EXTRA_ARGS_FILES = ['/etc/default/kubelet', '/etc/sysconfig/kubelet'];
const KUBECONFIG = '/etc/kubernetes/kubelet.conf';
/** The installers of EKS, kops and GKE start the kubelet at each boot, and leave it disabled. */
const STARTERS = ['nodeadm-run.service', 'kops-configuration.service', 'kube-node-configuration.service'];

/** What is amiss with a kubelet's unit that systemd does start. */
export async function kubeletUnitDoubts(context: FactContext, service: Service): Promise<Problem[]> {
  const { host, get } = context;
  const { name, path = name } = service.unit;
  const [current, environment] = await Promise.all([get(optional(stage)), get(environmentOf(name))]);
  const doubts = [...blankedArguments(service, environment), ...unreadArguments(context, environment)];
  const startsAtBoot = (enabled: ReadonlySet<string>): boolean => [name, ...STARTERS].some((one) => enabled.has(one));
  if (current === 'joined' && !startsAtBoot(await get(enabledUnits))) {
    doubts.push({
      summary: `${name} is not enabled`,
      message: 'systemd will not start the kubelet at the next boot, and the node will stay NotReady.',
      evidence: [{ path }],
      fix: `Enable ${name}.`,
      commands: [`systemctl enable ${name}`],
    });
  }
  if (current === 'standalone' && (await get(layout)) === 'kubeadm' && ifCaptured(() => exists(host, KUBECONFIG))) {
    const start = service.start[0]?.source ?? { path };
    const advice = environment.variables.has('KUBELET_KUBECONFIG_ARGS')
      ? `Add $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS to ExecStart= in ${place(start)}.`
      : "Restore the drop-in 10-kubeadm.conf from kubeadm's package.";
    doubts.push({
      summary: `${name} passes no --kubeconfig`,
      message: `The kubelet starts, but ignores ${KUBECONFIG} and stays out of the cluster.`,
      evidence: [start, { path: KUBECONFIG }],
      fix: `${advice} Then run systemctl daemon-reload, and restart the kubelet.`,
    });
  }
  const user = lastSetting(service.settings, 'Service', 'User');
  if (user && !['', 'root', '0'].includes(user.value)) {
    doubts.push({
      summary: `${name} has User=${user.value}`,
      message: 'The kubelet cannot run pods as any user but root, unless it is set up to run in a user namespace.',
      evidence: [user.source],
      fix: `Remove User= from ${place(user.source)}. Then run systemctl daemon-reload.`,
    });
  }
  const hidesLog = lastSetting(service.settings, 'Service', 'ProtectKernelLogs');
  if (hidesLog && isOn(hidesLog)) {
    doubts.push({
      summary: `${name} has ProtectKernelLogs=${hidesLog.value}`,
      message: "That keeps the kubelet from the kernel's /dev/kmsg, and it exits at start if it cannot open that file.",
      evidence: [hidesLog.source],
      fix: `Remove ProtectKernelLogs= from ${place(hidesLog.source)}. Then run systemctl daemon-reload.`,
    });
  }
  return doubts;
}

/** An environment file wins over Environment= in any drop-in, and the packaged one sets an empty value. */
function blankedArguments({ settings }: Service, { variables, files }: ServiceEnvironment): Problem[] {
  return listSetting(settings, 'Service', 'Environment').flatMap(({ value, source }) => {
    const name = /^["']?(\w+)=["']?--/.exec(value)?.[1] ?? '';
    const { value: winning, lines: [winner] = [] } = variables.get(name) ?? {};
    if (winning !== '' || !winner || !files.some(({ path }) => path === winner.path)) return [];
    return {
      summary: `the flags in ${name} never reach the kubelet`,
      message: `${winner.path} sets ${name} to nothing, and an environment file wins over Environment= in any drop-in.`,
      evidence: [source, winner],
      fix: `Move the flags from ${place(source)} to ${place(winner)}. Then run systemctl daemon-reload, and restart the kubelet.`,
    };
  });
}

function unreadArguments({ host }: FactContext, { files }: ServiceEnvironment): Problem[] {
  const [read, ...others] = EXTRA_ARGS_FILES.filter((path) => files.some((file) => file.path === path));
  const unread = EXTRA_ARGS_FILES.find((path) => path !== read);
  if (!read || !unread || others.length > 0) return [];
  const inUse = new Set(optionalLines(host, read).map(({ text }) => text));
  const line = optionalLines(host, unread).find(
    ({ text }) => /^KUBELET_EXTRA_ARGS=["']?-/.test(text) && !inUse.has(text),
  );
  if (!line) return [];
  return [
    {
      summary: `the flags in ${unread} never reach the kubelet`,
      message: `kubelet.service reads ${read}, and does not read ${unread}.`,
      evidence: [line],
      fix: `If they are meant to apply, move them to ${read} and restart the kubelet. Otherwise remove ${unread}.`,
    },
  ];
}
